import static java.nio.charset.StandardCharsets.UTF_8;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Jazzer's target: feeds one parser, starting from a valid input. */
public final class Parsers {
  private static final String MODEL =
      """
      input: {shape: [1, 8], type: complex, periodic: true}
      layers:
        - residual: {layers: [conv: {channels: 1, kernel: 3}, modrelu]}
        - activation: z / (1 + abs(z))
        - pool: mean
      train: {epochs: 2}
      """;

  private static String parser;
  private static Path file;

  public static void fuzzerInitialize(String[] args) throws IOException {
    parser = args[0];
    file = Path.of("input." + (parser.equals("sigmf") ? "sigmf-meta" : parser));
    Tensor numbers = Tensor.interleaved(Shape.of(3, 1), 1, 2, 3, 4, 5, 6);
    switch (parser) {
      case "formula" -> Files.writeString(file, "where(re(z) > 0 and im(z) <= 1e-3, z^2, -2i)");
      case "model" -> Files.writeString(file, MODEL);
      case "safetensors" -> SavedModels.save(Network.of(ModelFiles.parse(MODEL)), file);
      default -> DataFiles.write(file, Contents.array(DataArray.of(numbers)));
    }
    Files.write(Path.of(parser, "valid"), Files.readAllBytes(file));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    try {
      switch (parser) {
        case "formula" -> Formula.parse(new String(input, UTF_8));
        case "model" -> Network.of(ModelFiles.parse(new String(input, UTF_8)));
        case "safetensors" -> SavedModels.load(Files.write(file, input));
        default -> DataFiles.read(Files.write(file, input).toString()).values().read();
      }
    } catch (ArgandException _) {
      // The documented refusal.
    }
  }
}
