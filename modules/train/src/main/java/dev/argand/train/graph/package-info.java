/** The graphs of training: from a sample to its loss, its metrics and the next weights. */
package dev.argand.train.graph;
