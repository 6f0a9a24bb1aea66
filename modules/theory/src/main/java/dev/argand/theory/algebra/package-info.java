/** The polynomials, least squares and index arithmetic that the constructions share. */
package dev.argand.theory.algebra;
