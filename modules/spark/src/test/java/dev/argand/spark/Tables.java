package dev.argand.spark;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Tensors as tables with the columns at, features and label, and back. */
final class Tables {
  private Tables() {}

  /** A row for each sample, in arrays nested so deeply. */
  static Dataset<Row> samples(SparkSession spark, Tensor x, Tensor y, int depth) {
    return table(
        spark,
        x,
        y,
        depth,
        x.shape().get(0),
        at -> RowFactory.create((long) at, cell(sample(x, at), depth), cell(sample(y, at), depth)));
  }

  private static Tensor sample(Tensor all, int at) {
    return all.slice(0, at, at + 1).reshape(all.shape().from(1));
  }

  /** Recordings [channels, instants] as rows of so many instants. */
  static Dataset<Row> pieces(SparkSession spark, Tensor x, Tensor y, int depth, int each) {
    return pieces(spark, x, y, depth, each, 1);
  }

  /** As the other, with a target for every so many instants, as far as there are any. */
  static Dataset<Row> pieces(
      SparkSession spark, Tensor x, Tensor y, int depth, int each, int stride) {
    IntUnaryOperator outputs = instant -> Math.min(y.shape().get(1), Math.ceilDiv(instant, stride));
    int length = x.shape().get(1);
    return table(
        spark,
        x,
        y,
        depth,
        Math.ceilDiv(length, each),
        at -> {
          int from = at * each;
          int to = Math.min(length, from + each);
          return RowFactory.create(
              (long) from,
              cell(x.slice(1, from, to), depth),
              cell(y.slice(1, outputs.applyAsInt(from), outputs.applyAsInt(to)), depth));
        });
  }

  /** In four partitions: a tenth of the rows, none, the rest, and none. */
  private static Dataset<Row> table(
      SparkSession spark, Tensor x, Tensor y, int depth, int count, IntFunction<Row> row) {
    StructType schema =
        new StructType()
            .add("at", LongType)
            .add("features", type(x, depth))
            .add("label", type(y, depth));
    List<Row> rows = IntStream.range(0, count).mapToObj(row).toList();
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    JavaRDD<Row> all = context.emptyRDD();
    for (List<Row> part :
        List.of(
            rows.subList(0, count / 10),
            List.<Row>of(),
            rows.subList(count / 10, count),
            List.<Row>of())) {
      all = all.union(context.parallelize(new ArrayList<>(part), 1));
    }
    return spark.createDataFrame(all, schema);
  }

  private static DataType type(Tensor values, int depth) {
    DataType real = DoubleType;
    for (int level = 0; level < depth; level++) {
      real = createArrayType(real);
    }
    return values.domain() == Domain.REAL ? real : new StructType().add("re", real).add("im", real);
  }

  private static Object cell(Tensor values, int depth) {
    if (values.domain() == Domain.COMPLEX) {
      return RowFactory.create(cell(values.realPart(), depth), cell(values.imaginaryPart(), depth));
    }
    if (depth <= 1) {
      return depth == 0 ? (Object) values.re(0) : values.toDoubles();
    }
    return IntStream.range(0, values.shape().get(0))
        .mapToObj(at -> cell(sample(values, at), depth - 1))
        .toArray();
  }

  /**
   * A complex column in the order of "at", each row as [channels, the rest], joined along the rest.
   */
  static Tensor joined(Dataset<Row> table, String column, int channels) {
    return Tensor.concat(
        1,
        table.select("at", column).collectAsList().stream()
            .sorted(Comparator.comparingLong(row -> row.getLong(0)))
            .map(row -> {
              double[] re = numbers(row.getStruct(1).getAs("re")).toArray();
              return Tensor.planar(
                  Shape.of(channels, re.length / channels),
                  re,
                  numbers(row.getStruct(1).getAs("im")).toArray());
            })
            .toList());
  }

  private static DoubleStream numbers(Object cell) {
    return cell instanceof Seq<?> items
        ? CollectionConverters.asJava(items).stream().flatMapToDouble(Tables::numbers)
        : DoubleStream.of(((Number) cell).doubleValue());
  }
}
