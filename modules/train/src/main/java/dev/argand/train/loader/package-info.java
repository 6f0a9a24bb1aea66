/** From a user's examples to checked batches: labels, splits, frames and scales. */
package dev.argand.train.loader;
