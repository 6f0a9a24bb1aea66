package dev.argand.integration;

import static dev.argand.integration.OutsideMaven.ROOT;
import static dev.argand.integration.OutsideMaven.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows the tutorial and each guide as a reader does, and holds them to the results that they
 * promise. A page's code blocks become one script, which runs in a stand-in for the checkout.
 */
class GuidesIT {
  private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w+)\n(.*?)```");
  private static final Pattern FILE_NAME = Pattern.compile("(?:#|//) (\\S+)\n");
  private static final String RUN_PROGRAM =
      "java -p ../programs/target/lib --add-modules dev.argand ";

  private static OutsideMaven maven;
  private static Path checkout;
  private static String tutorial;

  /** The guides use the jars that the tutorial gathers. */
  @BeforeAll
  static void followTheTutorial(@TempDir Path folder) throws IOException, InterruptedException {
    maven = new OutsideMaven(folder.resolve("repository"));
    checkout = folder.resolve("argand");
    Path tools = Files.createDirectories(checkout.resolve("tools"));
    Files.createSymbolicLink(tools.resolve("examples"), ROOT.resolve("tools/examples"));
    // The real launcher might start a second build of the tree that this one is using.
    Files.writeString(
        tools.resolve("argand"),
        """
        #!/bin/sh
        exec java --add-modules jdk.incubator.vector -cp '%s' dev.argand.cli.Main "$@"
        """
            .formatted(System.getProperty("java.class.path")));
    assertThat(tools.resolve("argand").toFile().setExecutable(true)).isTrue();
    tutorial = follow("getting-started.md");
  }

  @Test
  void theTutorialTrainsFromJavaAndFromTheCommandLine() throws IOException {
    assertThat(figures("NMSE in dB:", tutorial)).singleElement().matches(nmse -> nmse < -28);
    assertThat(ImageIT.figure("nmse_db", tutorial)).isLessThan(-28);
    assertThat(tutorial).contains("Predicted 4 complex values");
    assertThat(checkout.resolve("../programs/report.html")).content().contains("AM/AM");
    assertThat(page("getting-started.md")).contains(RUN_PROGRAM);
  }

  @Test
  void aMatFileAsksForTheArtifactThatTheProjectLacks() throws IOException, InterruptedException {
    Files.writeString(
        checkout.resolve("Read.java"),
        "void main() { dev.argand.io.DataFiles.read(\"predicted.mat\"); }");
    String message = "MAT and HDF5 files need the artifact argand-io-hdf";
    assertThat(bash(RUN_PROGRAM + "Read.java || true")).contains(message);
    assertThat(page("troubleshooting.md")).contains(message);
  }

  @Test
  void aPredistorterLinearizesTheAmplifier() throws IOException, InterruptedException {
    String output = follow("guides/amplifier.md");
    assertThat(figures("nmse_db", output).getFirst()).isLessThan(-50);
    assertThat(last("evm_db", output)).isLessThan(last("plain_evm_db", output) - 15);
    assertThat(last("aclr_db", output)).isGreaterThan(last("plain_aclr_db", output) + 15);
    assertThat(output).contains("sent 8192 ").doesNotContain("swapped");
    String swapped =
        "tools/argand eval amplifier/pa.safetensors --input amplifier/test.npz:x --through amplifier/dpd.safetensors";
    assertThat(bash(swapped)).contains("are the two models swapped?");
  }

  @Test
  void aClassifierIsScoredBySnr() throws IOException, InterruptedException {
    String output = follow("guides/modulation.md");
    assertThat(figures("accuracy", output).getFirst()).isGreaterThan(0.7);
    assertThat(output).containsPattern("guarantees .*phase-invariant").contains("bursts are [");
    assertThat(checkout.resolve("modulation/report.html")).content().contains("Accuracy by snr");
    assertThat(output)
        .as("the accuracy at 10 dB")
        .containsPattern("(?m)^10 +300 +\\S+ +0\\.9[5-9]");
  }

  @Test
  void aMaskCleansSpeech() throws IOException, InterruptedException {
    String output = follow("guides/speech.md");
    assertThat(figures("si_snr_db", output).getFirst()).isGreaterThan(10);
    assertThat(output).contains("cleaned 4096 ");
  }

  @Test
  void anOperatorServesOtherGrids() throws IOException, InterruptedException {
    String output = follow("guides/neural-operator.md");
    assertThat(figures("relative_l2", output)).hasSize(2).allMatch(error -> error < 0.015);
    assertThat(output).contains("the shape [1, 1, 128]");
  }

  @Test
  void scansAreReconstructed() throws IOException, InterruptedException {
    String output = follow("guides/mri.md");
    assertThat(last("nmse_db", output)).isLessThan(-13);
    assertThat(output).contains("the shape [100, 1, 32, 32]");
  }

  @Test
  void theExamplesOfEvaluationRun() throws IOException, InterruptedException {
    assertThat(follow("evaluation.md")).contains("at 20 dB the accuracy is 0.9", "opendpd_evm_db");
  }

  @Test
  void weightsComeOverFromPyTorch() throws IOException, InterruptedException {
    assumePython("numpy, safetensors, torch");
    assertThat(last("nmse_db", follow("pytorch.md"))).isLessThan(-100);
  }

  @Test
  void theExamplesOfGraphsRunForAnEpoch() throws IOException, InterruptedException {
    assumePython("numpy");
    String examples = page("graphs.md").replaceFirst("(?s).*\n## Examples\n", "");
    assertThat(run(examples.replace("argand train ", "argand train --epochs 1 ")))
        .contains("channel.nmse_db", "plain_acpr_db");
  }

  private static void assumePython(String modules) throws IOException, InterruptedException {
    String probe = "python3 -c 'import %s' && echo present || true".formatted(modules);
    assumeTrue(bash(probe).contains("present"), "python3 lacks one of " + modules);
  }

  private static String page(String name) throws IOException {
    return Files.readString(ROOT.resolve("docs").resolve(name));
  }

  private static String follow(String page) throws IOException, InterruptedException {
    return run(page(page));
  }

  /**
   * Saves each block that starts with a file's name, runs all that can run, and gives the output.
   */
  private static String run(String text) throws IOException, InterruptedException {
    StringBuilder script = new StringBuilder();
    for (MatchResult block : BLOCK.matcher(text).results().toList()) {
      String language = block.group(1);
      String code = block.group(2);
      var name = FILE_NAME.matcher(code);
      if (name.lookingAt()) {
        Files.writeString(checkout.resolve(name.group(1)), code);
        script.append(language.equals("java") ? RUN_PROGRAM + name.group(1) + "\n" : "");
      } else if (language.equals("python")) {
        script.append("python3 - <<'END'\n").append(code).append("END\n");
      } else if (language.equals("sh") && !code.startsWith("mvn install")) {
        script.append(code); // OutsideMaven stands for the installation, which CloneIT runs.
      }
    }
    return bash(script.toString());
  }

  /** Runs a script with this JDK, this Maven and any Python that ARGAND_PYTHON names. */
  private static String bash(String script) throws IOException, InterruptedException {
    String preamble =
        "PATH=$JAVA_HOME/bin:${ARGAND_PYTHON:+${ARGAND_PYTHON%%/*}:}$PATH\nmvn() { '%s' \"$@\"; }\n"
            .formatted(String.join("' '", maven.command()));
    return execute(checkout, List.of("bash", "-ec", preamble + script));
  }

  /** The number on each line that starts with a name. */
  private static List<Double> figures(String name, String output) {
    return Pattern.compile("(?m)^" + name + " +(-?\\d\\S*)")
        .matcher(output)
        .results()
        .map(match -> Double.valueOf(match.group(1)))
        .toList();
  }

  private static double last(String name, String output) {
    return figures(name, output).getLast();
  }
}
