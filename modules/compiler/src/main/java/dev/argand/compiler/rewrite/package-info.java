/** Passes from graph to graph: convolutions become contractions, wide ones in Winograd's form. */
package dev.argand.compiler.rewrite;
