/** Runs a network block by block: the graphs with their state, their plans, and the buffers. */
package dev.argand.nn.stream;
