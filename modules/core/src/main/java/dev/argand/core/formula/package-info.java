/**
 * Formulas in real and complex variables: reading, printing, and proving that a value stays real.
 */
package dev.argand.core.formula;
