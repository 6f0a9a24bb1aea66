/** The keys under a model's {@code train}, checked and resolved to plugins. */
package dev.argand.train.settings;
