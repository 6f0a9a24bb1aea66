/** The runtime: binds statements to tasks, runs, explains and times them. */
package dev.argand.compiler.run;
