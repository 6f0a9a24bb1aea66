/** The built-in poolings. */
package dev.argand.plugin.pooling;
