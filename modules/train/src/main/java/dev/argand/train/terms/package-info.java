/**
 * A loss that is a weighted sum over a model's outputs and named values, with metrics by output.
 */
package dev.argand.train.terms;
