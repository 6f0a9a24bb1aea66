/** The metrics of radio signals, as plugins. */
package dev.argand.signal.metric;
