/** What the tracer keeps account of: which positions each value reads, and the next state. */
package dev.argand.nn.tracing;
