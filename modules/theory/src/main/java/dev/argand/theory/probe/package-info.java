/**
 * Least-squares probes that measure what data need and a model cannot give.
 *
 * <p>A probe is a sum of {@link dev.argand.theory.probe.Term terms}, found by a greedy {@link
 * dev.argand.theory.probe.Search}. One probe is free; for each restriction of the model, another
 * keeps to it. What the free one gains on held-out rows is out of the model's reach.
 */
package dev.argand.theory.probe;
