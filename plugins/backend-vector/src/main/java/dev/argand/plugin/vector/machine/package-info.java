/** What the JVM and the processor offer to vector code. */
package dev.argand.plugin.vector.machine;
