package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataFiles;
import dev.argand.io.Location;
import dev.argand.io.dataset.FilePredictor;
import dev.argand.io.dataset.ReadOptions;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A recording of many blocks, which is computed while it is written. */
class LongFilesTest extends Workspace {
  private static final int INSTANTS = 800_003;

  private final FilePredictor files =
      new FilePredictor(
          Network.of(
                  ModelFiles.parse(
                      "{input: {shape: [1, 16], type: complex}, layers: [parallel: {join: concat,"
                          + " branches: [[], [activation: i * z], [activation: 2 * z]]}]}"))
              .predictor(RunSettings.defaults().withBackend("scalar")),
          FilePredictor.Result.OUTPUTS,
          ReadOptions.defaults());

  private Contents predict(int undefinedAt, Path out) {
    write(
        "x.npy",
        Tensor.generateComplex(
                Shape.of(INSTANTS), at -> new Complex(at == undefinedAt ? Double.NaN : at, 1))
            .to(Precision.SINGLE));
    Location from = new Location(file("x.npy"), "");
    return files.predict(files.open(List.of(from)).values(), from, out).contents();
  }

  @Test
  void everyInstantOfEveryChannelIsInItsPlace() {
    Contents outputs = predict(-1, file("y.npy"));
    DataFiles.write(file("y.npy"), outputs);
    Tensor y = DataFiles.read(file("y.npy").toString()).values().read();
    assertThat(y.shape()).isEqualTo(Shape.of(INSTANTS, 3));
    assertThat(
            IntStream.range(0, INSTANTS)
                .filter(at ->
                    !y.get(3 * at).equals(new Complex(at, 1))
                        || !y.get(3 * at + 1).equals(new Complex(-1, at))
                        || !y.get(3 * at + 2).equals(new Complex(2.0 * at, 2)))
                .findFirst())
        .isEmpty();
    assertThat(outputs.values().at(1, 2).slice(0, 65_535, 65_537).read().toFloats())
        .as("read again, out of order")
        .containsExactly(131_070, 2, 131_072, 2);
  }

  @Test
  void aLateFaultNamesTheInputAndLeavesTheEarlierFile() throws IOException {
    Path out = Files.writeString(file("y.npy"), "earlier");
    Contents outputs = predict(700_000, out);
    assertThatThrownBy(() -> DataFiles.write(out, outputs))
        .hasMessageStartingWith(
            file("x.npy") + ": the input has numbers that are not finite, as at instant 700000");
    assertThat(out).hasContent("earlier");
    assertThat(out.getParent()).isDirectoryNotContaining("glob:**.part");
  }
}
