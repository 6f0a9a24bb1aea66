/** Optimisers that take each step over all the data, on one flat vector of weights. */
package dev.argand.train.optim;
