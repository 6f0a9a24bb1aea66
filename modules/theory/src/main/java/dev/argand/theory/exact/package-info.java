/** Exact analysis of formulas: normal forms, interval bounds and witnesses for the verdicts. */
package dev.argand.theory.exact;
