/** The threads that all jobs of a process share. */
package dev.argand.compiler.threads;
