package dev.argand.spark.column;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import java.util.Arrays;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import scala.jdk.javaapi.CollectionConverters;

class ColumnReaderTest {
  private static final DataType FLAT = createArrayType(DoubleType);
  private static final DataType NESTED = createArrayType(FLAT);
  private static final DataType BACKWARDS = new StructType().add("im", FLAT).add("re", FLAT);

  private static Object array(Object... items) {
    return CollectionConverters.asScala(Arrays.asList(items));
  }

  private static Tensor read(Domain domain, DataType type, Object cell) {
    Node input = Node.input("input", Shape.of(1, 2), domain);
    return new ColumnReader(
            new StructType().add("iq", type), "iq", input, false, false, Precision.SINGLE)
        .input(RowFactory.create(new Object[] {cell}))
        .tensor();
  }

  private static void assertRefused(Domain domain, DataType type, Object cell, String cause) {
    assertThatThrownBy(() -> read(domain, type, cell))
        .isInstanceOf(ArgandException.class)
        .hasMessageContainingAll("column 'iq'", cause, "the expected shape is [1, 2]");
  }

  @Test
  void partsGoByTheirNamesAndNestingGivesTheSize() {
    assertThat(read(Domain.COMPLEX, BACKWARDS, RowFactory.create(array(3, 4), array(1, 2))))
        .isEqualTo(Tensor.interleaved(Shape.of(1, 2), new float[] {1, 3, 2, 4}));
    assertThat(read(Domain.REAL, NESTED, array(array(1, 2, 3))))
        .isEqualTo(Tensor.real(Shape.of(1, 3), new float[] {1, 2, 3}));
  }

  @Test
  void badCellsNameTheColumnAndTheShape() {
    assertRefused(Domain.COMPLEX, FLAT, array(1, 2, 3, 4), "a row of 4 value(s)");
    assertRefused(Domain.REAL, NESTED, array(array(1, 2), array(3, 4)), "a row of shape [2, 2]");
    assertRefused(Domain.REAL, NESTED, array(array()), "a row of shape [1, 0]");
    assertRefused(Domain.REAL, NESTED, array(array(1, 2), array(3)), "differ in length");
    assertRefused(
        Domain.COMPLEX, BACKWARDS, RowFactory.create(array(1), array(1, 2)), "differ in length");
    assertRefused(Domain.COMPLEX, BACKWARDS, RowFactory.create(null, array(1, 2)), "has a null");
    assertRefused(Domain.COMPLEX, BACKWARDS, null, "has a null");
    assertRefused(Domain.REAL, FLAT, array(1, null), "has a null");
    assertRefused(Domain.REAL, FLAT, array(1, Double.NaN), "holds NaN");
    assertRefused(Domain.REAL, FLAT, array(1, 1e300), "too large for single precision");
    assertRefused(Domain.REAL, BACKWARDS, null, "is complex");
    assertRefused(
        Domain.COMPLEX, StringType, "1+2j", "has the type string, but must be a struct<re, im>");
    assertRefused(
        Domain.REAL, createArrayType(NESTED), null, "has the type array<array<array<double>>>");
  }
}
