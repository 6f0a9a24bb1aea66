package dev.argand.integration;

import static dev.argand.integration.OutsideMaven.execute;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.plugin.Registry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unpacks what tools/image/build made, and uses it with nothing on the path. */
class ImageIT {
  private static final String NAME = "argand-" + Registry.VERSION;
  static final Path BUILT = OutsideMaven.ROOT.resolve("tools/image/target/" + NAME);
  private static final Path ARCHIVE = BUILT.resolveSibling(NAME + ".tar.gz");

  private static Path image;
  @TempDir private Path work;

  @BeforeAll
  static void unpack(@TempDir Path folder) throws IOException, InterruptedException {
    Path place = Files.createDirectory(folder.resolve("some programs"));
    execute(place, List.of("tar", "-xzf", ARCHIVE.toString()));
    image = place.resolve(NAME);
  }

  private String argand(String command) throws IOException, InterruptedException {
    // This mode fails where the start-up cache would be skipped.
    List<String> program =
        List.of("env", "-i", "PATH=/none", "ARGAND_OPTS=-XX:AOTMode=on", image + "/bin/argand");
    return execute(work, program, command.split(" "));
  }

  static double figure(String name, String json) {
    Matcher figure = Pattern.compile('"' + name + "\" ?: ?([-+.\\dE]+)").matcher(json);
    assertThat(figure.find()).as("%s in %s", name, json).isTrue();
    return Double.parseDouble(figure.group(1));
  }

  @Test
  void itIsOneFolderOfAtMost50Megabytes() throws IOException, InterruptedException {
    assertThat(Files.size(ARCHIVE)).isLessThanOrEqualTo(50_000_000);
    assertThat(execute(work, List.of("tar", "-tzf", ARCHIVE.toString())).lines())
        .allMatch(entry -> entry.startsWith(NAME + "/"))
        .contains(NAME + "/bin/argand.cmd", NAME + "/LICENSE");
  }

  @Test
  void theCommandsOfTheManualTrainOnTheVectorBackend() throws IOException, InterruptedException {
    String page = Files.readString(image.resolve("docs/getting-started.md"));
    Files.writeString(
        work.resolve("model.yaml"), page.replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1"));

    StringBuilder output = new StringBuilder();
    for (String line : page.lines().filter(each -> each.startsWith("tools/argand ")).toList()) {
      String command = line.substring("tools/argand ".length()).replace("../programs/", "");
      boolean runsAModel = command.matches("(train|eval|predict) .*");
      output.append(argand(runsAModel ? command + " --backend vector" : command));
    }
    assertThat(figure("nmse_db", output.toString())).isLessThan(-20);
    assertThat(output).doesNotContain("WARNING");
    assertThat(work.resolve("report.html")).content().contains("<svg");
    assertThat(argand("inspect predicted.mat")).contains("8192");
  }

  @Test
  void itReadsHdf5() throws IOException, InterruptedException {
    Path fixture = OutsideMaven.ROOT.resolve("modules/io-hdf/src/test/resources/h5py.h5");
    Files.copy(fixture, work.resolve("x.h5"));
    assertThat(argand("inspect x.h5")).contains("complex").doesNotContain("SLF4J");
  }

  @Test
  void aLinkToTheLauncherWorks() throws IOException, InterruptedException {
    Files.createSymbolicLink(work.resolve("link"), image.resolve("bin/argand"));
    assertThat(execute(work, List.of("./link", "--version"))).contains(Registry.VERSION);
  }

  @Test
  void bashCompletesOptions() throws IOException, InterruptedException {
    String script =
        """
        source "$0"
        COMP_LINE='argand train --learn' COMP_WORDS=(argand train --learn) COMP_CWORD=2
        _complete_argand && echo "${COMPREPLY[@]}"
        """;
    assertThat(execute(work, List.of("bash", "-c", script, image + "/share/completion.bash")))
        .contains("--learning-rate");
  }
}
