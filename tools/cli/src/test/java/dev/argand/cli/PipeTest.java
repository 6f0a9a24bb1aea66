package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.dataset.FilePredictor;
import dev.argand.io.dataset.FilePredictor.Piped;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Raw samples through a model. The standard streams of a process are in the integration tests. */
@Timeout(120)
class PipeTest extends Workspace {
  private static final Predictor COMPLEX = predictor("complex", "activation: z");
  private static final Predictor REAL = predictor("real", "activation: z");

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  private static Predictor predictor(String type, String layers) {
    String text = "{input: {shape: [1, 16], type: %s}, layers: [%s]}".formatted(type, layers);
    return Network.of(ModelFiles.parse(text))
        .predictor(RunSettings.defaults().withBackend("scalar"));
  }

  private static byte[] bytes(float... numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * numbers.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asFloatBuffer().put(numbers);
    return bytes.array();
  }

  private static float[] floats(byte[] bytes) {
    float[] numbers = new float[bytes.length / 4];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(numbers);
    return numbers;
  }

  private Piped pipe(Predictor model, byte[] input, String from, String to) throws IOException {
    out.reset();
    return FilePredictor.pipe(model, new ByteArrayInputStream(input), from, out, to);
  }

  /** The bytes are those of 1/2 and −1. */
  @ParameterizedTest
  @CsvSource({
    "i8, 4080",
    "u8, c000",
    "i16_le, 00400080",
    "i16_be, 40008000",
    "u16_le, 00c00000",
    "u16_be, c0000000",
    "i32_le, 0000004000000080",
    "i32_be, 4000000080000000",
    "u32_le, 000000c000000000",
    "u32_be, c000000000000000",
    "f32_le, 0000003f000080bf",
    "f32_be, 3f000000bf800000",
    "f64_le, 000000000000e03f000000000000f0bf",
    "f64_be, 3fe0000000000000bff0000000000000"
  })
  void everySampleTypeGoesBothWays(String type, String hex) throws IOException {
    for (String domain : List.of("c", "r")) {
      Predictor model = domain.equals("c") ? COMPLEX : REAL;
      assertThat(pipe(model, bytes(0.5f, -1), domain + "f32", domain + type).saturated()).isZero();
      assertThat(HexFormat.of().formatHex(out.toByteArray())).isEqualTo(hex);
      pipe(model, HexFormat.of().parseHex(hex), domain + type, domain + "f32");
      assertThat(floats(out.toByteArray())).containsExactly(0.5f, -1);
    }
  }

  @Test
  void integersSaturateAndOtherFaultsAreNamed() throws IOException {
    assertThat(pipe(REAL, bytes(1, -1.01f, 0.99f, 1e30f), "rf32", "ru8").saturated()).isEqualTo(3);
    assertThat(out.toByteArray()).containsExactly(255, 0, 255, 255);
    assertThat(pipe(REAL, bytes(-1e5f, 2), "rf32", "rf16_be").saturated()).isEqualTo(1);
    assertThat(HexFormat.of().formatHex(out.toByteArray())).isEqualTo("fbff4000");
    pipe(COMPLEX, bytes(3, 4), "rf32", "cf32");
    assertThat(floats(out.toByteArray())).containsExactly(3, 0, 4, 0);

    Piped piped =
        pipe(predictor("real", "activation: exp(z)"), bytes(Float.NaN, 999), "rf32", "rf32");
    assertThat(List.of(piped.nonFiniteInputs(), piped.nonFiniteOutputs())).containsExactly(1L, 1L);
    assertThat(floats(out.toByteArray())).containsExactly(1, 0);

    assertThatThrownBy(() -> pipe(COMPLEX, bytes(1, 2, 3), "cf32", "cf32"))
        .hasMessageContaining("ends with 4 byte(s) of an instant of 8");
    assertThat(floats(out.toByteArray())).containsExactly(1, 2);
    assertThatThrownBy(() -> pipe(COMPLEX, bytes(), "cf32", "rf32"))
        .hasMessageContaining("is complex");
    assertThatThrownBy(() -> pipe(REAL, bytes(), "cf32", "rf32")).hasMessageContaining("is real");
  }

  @Test
  void readsOfAnySizeGiveTheWholeAndOutputsLeaveAtOnce() throws IOException {
    Predictor model = predictor("complex", "conv: {channels: 2, kernel: 5}, gru: 1");
    Tensor signal = noise(1, 400);
    Random random = new Random(1);
    List<Integer> lags = new ArrayList<>();
    InputStream trickle =
        new ByteArrayInputStream(bytes(signal.toFloats())) {
          @Override
          public synchronized int read(byte[] into, int from, int count) {
            lags.add(pos / 8 - out.size() / 8);
            return super.read(into, from, Math.min(count, 1 + random.nextInt(150)));
          }
        };
    FilePredictor.pipe(model, trickle, "cf32", out, "cf32");
    assertThat(floats(out.toByteArray()))
        .containsExactly(model.predict(signal).toFloats(), within(1e-5f));
    assertThat(lags).allMatch(lag -> lag <= 2);
  }

  @Test
  void aClosedReaderEndsItButAFullDiskIsAFault() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    InputStream in = new ByteArrayInputStream(new byte[1 << 20]);
    try (OutputStream closed = Channels.newOutputStream(pipe.sink())) {
      assertThat(FilePredictor.pipe(COMPLEX, in, "cf64", closed, "ci8").readerClosed()).isTrue();
    }
    assertThat(in.available()).isPositive();
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int number) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    assertThatThrownBy(() -> FilePredictor.pipe(COMPLEX, in, "cf64", full, "ci8"))
        .hasMessage("No space left on device");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aNamedPipeWithAConditionGivesTheFilesResult() throws IOException, InterruptedException {
    String model =
        """
        inputs: {signal: {shape: [1, 16], type: complex}, level: {shape: [1], type: real}}
        layers: [concat: [z, level], conv: {channels: 1, kernel: 5}]
        """;
    SavedModels.save(Network.of(ModelFiles.parse(model)), file("m.safetensors"));
    write("level.npy", Tensor.real(Shape.of(1), 3.0));
    float[] signal = noise(1, 100).toFloats();
    signal[14] = signal[15] = 0;
    Files.write(file("x.cf32"), bytes(signal));
    String predict = "predict @m.safetensors --input level=@level.npy --input signal=";
    succeed(predict + "@x.cf32 --out @whole.npy");

    assertThat(new ProcessBuilder("mkfifo", file("radio").toString()).start().waitFor()).isZero();
    signal[14] = Float.NaN;
    CompletableFuture<Run> run =
        CompletableFuture.supplyAsync(() -> succeed(predict + "@radio:cf32_le --out @piped.npy"));
    Files.write(file("radio"), bytes(signal));
    assertThat(run.join().err())
        .contains("instant 7 of the input is not finite", "1 input sample(s)", "Read 100 instants");
    assertClose(read("piped.npy"), read("whole.npy"));

    assertThat(refusal(predict + "@radio --out @y.npy")).contains("add their type");
    assertThat(succeed(predict + "@x.cf32 --out @y.ci16").err()).contains("saturated");
    succeed(predict + "@x.cf32 --out @y.raw:cf64_be");
    assertClose(read("y.raw:cf64_be").reshape(Shape.of(100)), read("whole.npy"));
    assertThat(refusal(predict + "@x.cf32 --out @x.cf32:ci16")).contains("is an input");
  }
}
