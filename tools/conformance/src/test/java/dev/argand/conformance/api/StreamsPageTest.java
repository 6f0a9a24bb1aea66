package dev.argand.conformance.api;

import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.Layers.activation;
import static dev.argand.nn.Layers.conv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.dataset.FilePredictor;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.nn.SignalStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the Java examples of docs/streams.md. Its commands are run with the integration tests. */
class StreamsPageTest {
  private static final RunSettings QUICK = RunSettings.defaults().withBackend("scalar");

  private final FloatBuffer sent = FloatBuffer.allocate(600);

  @Test
  void eachExampleIsInThisFile() throws IOException {
    String source =
        Files.readString(
            Path.of("src/test/java", getClass().getName().replace('.', '/') + ".java"));
    String page = Files.readString(Path.of(System.getProperty("argand.root"), "docs/streams.md"));
    assertThat(Pattern.compile("(?s)```java\n(.*?)```").matcher(page).results())
        .isNotEmpty()
        .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block.group(1)));
  }

  private void transmit(float[] output, int count) {
    sent.put(output, 0, 2 * count);
  }

  @Test
  void blocksJoinUp() {
    Predictor predictor = Network.of(Model.of(complex(1, 8), conv(1, 5))).predictor(QUICK);
    float[] all = Tensor.generateReal(Shape.of(600), Math::sin).toFloats();
    List<float[]> blocks = List.of(Arrays.copyOf(all, 22), Arrays.copyOfRange(all, 22, 600));

    SignalStream stream = predictor.stream().warmUp();
    float[] output = new float[stream.maxOutputs(4096) * stream.outputWidth()];
    for (float[] block : blocks) {
      int count = stream.push(block, output);
      transmit(output, count);
    }
    transmit(output, stream.finish(output, 0));
    stream.reset();

    Tensor whole = predictor.predict(Tensor.interleaved(Shape.of(300), all));
    assertThat(sent.array()).containsExactly(whole.toFloats(), within(1e-5f));
  }

  @Test
  void segmentsConvertAndBadSamplesAreCounted() {
    SignalStream stream = doubling().stream();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment samples = arena.allocate(ValueLayout.JAVA_SHORT, 512);
      MemorySegment results = arena.allocate(ValueLayout.JAVA_FLOAT, 512);
      samples.setAtIndex(ValueLayout.JAVA_SHORT, 511, (short) -4096);

      int count =
          stream.push(samples, ValueLayout.JAVA_SHORT, 256, results, ValueLayout.JAVA_FLOAT);

      assertThat(count).isEqualTo(256);
      assertThat(results.getAtIndex(ValueLayout.JAVA_FLOAT, 511)).isEqualTo(-0.25f);
    }
    float[] block = {1, 2, Float.NaN, 4};
    float[] output = new float[4];

    stream.onNonFinite(SignalStream.NonFinite.ZERO);
    stream.push(block, output);
    long bad = stream.nonFiniteSamples();

    assertThat(bad).isEqualTo(1);
    assertThat(output).containsExactly(2, 4, 0, 0);
  }

  @Test
  void aPipeIsOneCall() throws IOException {
    Predictor predictor = doubling();
    InputStream in = new ByteArrayInputStream(new byte[] {(byte) 129, (byte) 255});
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    FilePredictor.Piped piped = FilePredictor.pipe(predictor, in, "cu8", out, "ci16_le");
    long clipped = piped.saturated();

    assertThat(clipped).isEqualTo(1);
    assertThat(out.toByteArray()).containsExactly(0, 2, 0xff, 0x7f);
  }

  private static Predictor doubling() {
    return Network.of(Model.of(complex(1, 8), activation("2 * z"))).predictor(QUICK);
  }
}
