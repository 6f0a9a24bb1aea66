/** The reference backend, which interprets each loop. */
package dev.argand.plugin.scalar;
