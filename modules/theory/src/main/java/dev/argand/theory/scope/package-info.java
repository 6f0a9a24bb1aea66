/**
 * What a model approximates as its widths grow. A {@link dev.argand.theory.scope.Footprint} bounds
 * that from above and {@link dev.argand.theory.scope.Repertoires} from below; where the two meet,
 * the span is proved. The lemmas that the comments cite are those of docs/proofs.md.
 */
package dev.argand.theory.scope;
