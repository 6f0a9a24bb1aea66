/** Turns nodes into statements on real planes, and runs the passes over those. */
package dev.argand.compiler.lower;
