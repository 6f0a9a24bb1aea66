package dev.argand.io.hdf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.core.Domain;
import dev.argand.core.Tensor;
import dev.argand.io.DataFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Other projects' test files, against what SciPy, NumPy and h5py read from them. */
class SharedFormatsTest {
  private static final Path FORMATS =
      Path.of(System.getProperty("argand.root"), "../shared/data/formats");

  @TestFactory
  Stream<DynamicTest> everyArrayReadsAsExpected() {
    assumeTrue(Files.isDirectory(FORMATS), "the format samples are not beside the checkout");
    return JsonMapper.shared()
        .readTree(FORMATS.resolve("expected.json"))
        .propertyStream()
        .map(file -> dynamicTest(file.getKey(), () -> checkFile(file.getKey(), file.getValue())));
  }

  private static void checkFile(String name, JsonNode expected) {
    String file = FORMATS.resolve(name).toString();
    if (expected.has("vars")) {
      expected.get("vars").forEachEntry((key, array) -> checkVariable(file, key, array));
    } else if (name.endsWith(".npy")) {
      checkArray(file, expected);
    } else {
      checkSignal(file, expected.has("raw_unscaled") ? expected.get("raw_unscaled") : expected);
    }
  }

  private static void checkVariable(String file, String name, JsonNode expected) {
    boolean numeric =
        expected.path("dtype").asString("").matches(".[biufc]\\d+")
            && !expected.has("sparse")
            && !expected.path("empty").asBoolean(false)
            && !expected.path("matlab_class").asString("").equals("char");
    if (numeric) {
      checkArray(file + ":" + name, expected);
    } else if (name.equals("strings")) {
      assertThat(DataFiles.read(file + ":" + name).classes()).containsExactly("hello", "world");
    } else {
      assertThatThrownBy(() -> DataFiles.read(file + ":" + name))
          .hasMessageContaining("the file holds")
          .hasMessageContaining(name + " (");
    }
  }

  private static void checkArray(String location, JsonNode expected) {
    Tensor read = DataFiles.read(location).values().read();
    assertThat(read.shape().toArray())
        .as(location)
        .isEqualTo(expected.get("shape").valueStream().mapToInt(JsonNode::asInt).toArray());
    assertThat(read.domain() == Domain.COMPLEX)
        .isEqualTo(expected.get("dtype").asString().contains("c"));
    double[] first = first(expected);
    assertThat(Arrays.copyOf(read.toDoubles(), first.length)).as(location).isEqualTo(first);
  }

  private static void checkSignal(String file, JsonNode raw) {
    double[] read = DataFiles.read(file).values().read().toDoubles();
    String type = raw.get("dtype").asString().substring(1);
    double scale = type.equals("i2") ? 32768 : type.equals("u1") ? 128 : 1;
    double[] first =
        Arrays.stream(first(raw))
            .map(value -> (value - (type.equals("u1") ? 128 : 0)) / scale)
            .toArray();
    assertThat(read).hasSize(2 * raw.get("shape").get(0).asInt());
    assertThat(Arrays.copyOf(read, first.length)).isEqualTo(first);
  }

  private static double[] first(JsonNode array) {
    return array
        .get("first_row_major")
        .valueStream()
        .flatMap(entry -> entry.isArray() ? entry.valueStream() : Stream.of(entry))
        .mapToDouble(entry -> entry.isBoolean() ? (entry.asBoolean() ? 1 : 0) : entry.asDouble())
        .toArray();
  }
}
