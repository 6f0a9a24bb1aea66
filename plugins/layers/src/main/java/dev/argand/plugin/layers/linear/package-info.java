/** Dense and convolutional layers. */
package dev.argand.plugin.layers.linear;
