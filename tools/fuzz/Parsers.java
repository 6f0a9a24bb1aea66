import static java.nio.charset.StandardCharsets.UTF_8;

import com.code_intelligence.jazzer.api.HookType;
import com.code_intelligence.jazzer.api.MethodHook;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import dev.argand.io.Format.Item;
import dev.argand.io.Location;
import dev.argand.job.CheckpointFile;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.examples.Archiver;

/** Jazzer's target: feeds one parser, starting from valid inputs. */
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

  private static final String SIGMF =
      """
      {"global": {"core:datatype": "ri8", "core:offset": 2, "core:sample_rate": 8,
         "core:extensions": [{"name": "signal", "optional": false}]},
       "captures": [{"core:sample_start": 2, "core:frequency": 1, "core:header_bytes": 1},
         {"core:sample_start": 6, "core:global_index": 9}],
       "annotations": [{"core:sample_start": 3, "core:sample_count": 5, "core:label": "a"}]}
      """;

  private static final Contents NUMBERS =
      Contents.array(DataArray.of(Tensor.interleaved(Shape.of(3, 1), 1, 2, 3, 4, 5, 6)));

  /** Reading more would only make the fuzzer slow. */
  private static final int MOST_BYTES = 1 << 24;

  private static String parser;
  private static Path file;

  /** Takes the parser's name, and the folder of the modules, whose fixtures are seeds. */
  public static void fuzzerInitialize(String[] args) throws Exception {
    parser = args[0];
    file =
        Path.of(
            switch (parser) {
              case "sigmf" -> "input.sigmf-meta";
              case "sigmf-archive" -> "archive.sigmf";
              default -> "input." + parser;
            });
    Files.deleteIfExists(file);
    switch (parser) {
      case "formula" -> Files.writeString(file, "where(re(z) > 0 and im(z) <= 1e-3, z^2, -2i)");
      case "model" -> Files.writeString(file, MODEL);
      case "safetensors" -> SavedModels.save(Network.of(ModelFiles.parse(MODEL)), file);
      case "selection" -> {
        Files.writeString(Path.of("table.csv"), "t,x_re,x_im,label\n0,1.5,2,a\n1,3,4,b\n");
        Files.writeString(file, "x,1-2,Label");
      }
      case "sigmf" -> writeRecording(Path.of(""));
      case "sigmf-archive" -> {
        writeRecording(Files.createDirectories(Path.of("recording")));
        new Archiver().create("tar", file, Path.of("recording"));
      }
      case "checkpoint" ->
          copySeeds(Path.of(args[1], "job/src/test/resources/released"), "*.checkpoint");
      case "hdf5" -> copySeeds(Path.of(args[1], "io-hdf/src/test/resources"), "*.h5");
      case "mat" -> copySeeds(Path.of(args[1], "io-hdf/src/test/resources"), "*.mat");
      default -> DataFiles.write(file, NUMBERS);
    }
    if (Files.exists(file)) {
      Files.write(Path.of(parser, "valid"), Files.readAllBytes(file));
    }
    // With no temporary folder, an array that claims to be huge is refused and fills no disk.
    System.setProperty("java.io.tmpdir", "absent");
  }

  private static void writeRecording(Path folder) throws IOException {
    Files.write(folder.resolve("input.sigmf-data"), new byte[17]);
    Files.writeString(folder.resolve("input.sigmf-meta"), SIGMF);
  }

  private static void copySeeds(Path fixtures, String pattern) throws IOException {
    try (DirectoryStream<Path> seeds = Files.newDirectoryStream(fixtures, pattern)) {
      for (Path seed : seeds) {
        Files.write(Path.of(parser).resolve(seed.getFileName()), Files.readAllBytes(seed));
      }
    }
  }

  /** Takes any checksum of HDF5's structures as right, or no change would get past them. */
  @MethodHook(
      type = HookType.REPLACE,
      targetClassName = "io.jhdf.checksum.ChecksumUtils",
      targetMethod = "validateChecksum")
  public static void skipChecksum(MethodHandle method, Object self, Object[] arguments, int id) {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    try {
      switch (parser) {
        case "formula" -> Formula.parse(new String(input, UTF_8));
        case "model" -> Network.of(ModelFiles.parse(new String(input, UTF_8)));
        case "safetensors" -> SavedModels.load(Files.write(file, input));
        case "checkpoint" -> CheckpointFile.read(Files.write(file, input));
        case "selection" -> DataFiles.read(Location.parse("table.csv:" + new String(input, UTF_8)));
        default -> readEveryArray(Files.write(file, input));
      }
    } catch (ArgandException _) {
      // The documented refusal.
    }
  }

  private static void readEveryArray(Path data) throws IOException {
    for (Item item : DataFiles.items(data)) {
      try {
        if (item.loader().isPresent()) {
          for (Contents capture : item.loader().get().load().captures()) {
            if (capture.values().bytes() <= MOST_BYTES) {
              capture.values().read();
            }
          }
        }
      } catch (ArgandException _) {
        // One array's refusal leaves the others to be read.
      }
    }
    DataFiles.read(data.toString());
  }
}
