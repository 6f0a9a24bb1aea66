/** Networks that are built from the proofs instead of trained, with their measured errors. */
package dev.argand.theory.construct;
