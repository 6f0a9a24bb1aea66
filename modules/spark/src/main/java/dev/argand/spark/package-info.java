/**
 * Training and scoring on Apache Spark: {@link dev.argand.spark.ArgandEstimator}, {@link
 * dev.argand.spark.ArgandModel} and the job {@link dev.argand.spark.Main}. Spark has no modules, so
 * this is for the class path alone.
 */
@NullMarked
package dev.argand.spark;

import org.jspecify.annotations.NullMarked;
