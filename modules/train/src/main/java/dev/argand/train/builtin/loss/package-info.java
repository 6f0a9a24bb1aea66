/** The built-in losses. Like a third party's, they use only the core. */
package dev.argand.train.builtin.loss;
