/** Self-attention and the transformer block. */
package dev.argand.plugin.layers.attention;
