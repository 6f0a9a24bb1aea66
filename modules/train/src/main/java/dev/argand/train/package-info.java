/**
 * Training and scoring. {@link dev.argand.train.Trainer} and {@link dev.argand.train.Evaluator} do
 * the work, and {@link dev.argand.train.Train} has the typed settings.
 */
package dev.argand.train;
