/** Layers that hold other layers. */
package dev.argand.plugin.layers.container;
