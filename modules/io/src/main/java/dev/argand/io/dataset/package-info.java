/** Files as the examples or the inputs of one network. */
package dev.argand.io.dataset;
