/** The statements of a lowered graph, and what a backend implements to run them. */
package dev.argand.compiler.loop;
