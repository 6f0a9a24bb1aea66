package dev.argand.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.pmod;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.xxhash64;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.functions;

/**
 * Deals samples to shards, and chooses those to hold out. Both follow from the rows' content alone,
 * and so not from the order or the partitions of the table. The choice does not depend on the
 * number of shards either.
 *
 * <p>Each row gets the hash of its content. Equal rows are numbered as copies, so that they too are
 * spread, and the hash of both is the row's key: a place in a random order.
 */
final class Dealer {
  /** About so many rows are ranked by one task when the held-out ones are drawn. */
  private static final long ROWS_PER_DRAW = 1 << 16;

  private Dealer() {}

  /**
   * What is held out: this fraction of each stratum, such as a class.
   *
   * @param rows how many there are in all
   */
  record HoldOut(double fraction, long seed, Column stratum, long rows) {}

  /** A partition for each shard. Each row has one more cell, for {@link #isHeldOut}. */
  static Dataset<Row> deal(Dataset<Row> rows, int shards, HoldOut holdOut) {
    Column firstShard = pmod(col("hash"), lit(shards));
    return rows.select(functions.struct("*").as("row"), xxhash64(holdOut.stratum).as("stratum"))
        .withColumn("hash", xxhash64(col("row")))
        .withColumn("copy", row_number().over(Window.partitionBy("hash").orderBy("hash")))
        .withColumn("key", xxhash64(col("hash"), col("copy"), lit(holdOut.seed)))
        .withColumn("held", holdOut.fraction > 0 ? isDrawn(holdOut) : lit(false))
        .repartitionById(shards, pmod(firstShard.plus(col("copy")), lit(shards)).cast("int"))
        .sortWithinPartitions("held", "key")
        .select("row.*", "held");
  }

  /** Whether a row is among the first of its stratum, in the random order. */
  private static Column isDrawn(HoldOut holdOut) {
    long draws = Math.max(1, Math.ceilDiv(holdOut.rows, ROWS_PER_DRAW));
    WindowSpec draw = Window.partitionBy(col("stratum"), pmod(col("key"), lit(draws)));
    // Many small draws round at random, so that they still add up to the fraction.
    Column rounding =
        draws == 1 ? lit(0.5) : pmod(functions.min("key").over(draw), lit(1009)).divide(1009);
    Column wanted = functions.count(lit(1)).over(draw).multiply(holdOut.fraction).plus(rounding);
    return row_number().over(draw.orderBy("key")).leq(wanted);
  }

  static boolean isHeldOut(Row dealt) {
    return dealt.getBoolean(dealt.size() - 1);
  }
}
