/** Verdicts: whether an activation, or the family of a model, can approximate every target. */
package dev.argand.theory;
