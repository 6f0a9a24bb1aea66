/**
 * Model files in YAML, with {@link dev.argand.store.ModelFiles}, and networks as safetensors files,
 * with {@link dev.argand.store.SavedModels}.
 */
package dev.argand.store;
