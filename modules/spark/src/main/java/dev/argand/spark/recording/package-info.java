/**
 * The shuffle that gathers rows into the overlapping chunks of recordings. Internal: not for users.
 */
@NullMarked
package dev.argand.spark.recording;

import org.jspecify.annotations.NullMarked;
