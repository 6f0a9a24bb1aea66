/** The built-in optimisers. Like a third party's, they use only what Argand exports. */
package dev.argand.train.builtin.optimizer;
