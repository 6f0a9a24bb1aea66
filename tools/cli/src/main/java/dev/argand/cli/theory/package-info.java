/** The commands that give verdicts, build networks from proofs and reproduce the papers' claims. */
package dev.argand.cli.theory;
