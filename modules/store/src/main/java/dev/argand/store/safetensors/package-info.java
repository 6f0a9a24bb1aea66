/** The safetensors format, which holds saved models, imported weights and checkpoints. */
package dev.argand.store.safetensors;
