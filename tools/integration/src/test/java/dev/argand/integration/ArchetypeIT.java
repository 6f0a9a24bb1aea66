package dev.argand.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.plugin.Registry;
import dev.argand.store.SavedModels;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates a plugin project, builds it with Maven, and uses its jar from the command line. */
class ArchetypeIT {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final Path CLI = Path.of(System.getProperty("argand.root"), "tools/cli/target");
  private static final String MAIN = "dev.argand.cli/dev.argand.cli.Main";
  private static final String NOTHING = "no-such-folder";
  private static final String JAR = "target/limiter-1.2.jar";

  private static Path project;
  private static String buildLog;

  @BeforeAll
  static void generateAndBuild(@TempDir Path folder) throws IOException, InterruptedException {
    OutsideMaven maven = new OutsideMaven(folder.resolve("repository"));
    maven.run(
        folder,
        "org.apache.maven.plugins:maven-archetype-plugin:3.4.1:generate",
        "-DarchetypeCatalog=internal",
        "-DarchetypeGroupId=dev.argand",
        "-DarchetypeArtifactId=argand-archetype",
        "-DarchetypeVersion=" + Registry.VERSION,
        "-DgroupId=com.example",
        "-DartifactId=limiter",
        "-Dversion=1.2");
    project = folder.resolve("limiter");
    buildLog = maven.run(project, "package");
  }

  /** Runs the command line as modules, with one more entry on each path. */
  private static String argand(String command, String modulePath, String classPath)
      throws IOException, InterruptedException {
    String modules =
        String.join(
            File.pathSeparator,
            CLI.resolve("lib").toString(),
            CLI.resolve("argand-cli.jar").toString(),
            modulePath);
    return OutsideMaven.execute(
        project,
        List.of(JAVA, "-XX:TieredStopAtLevel=1", "-p", modules, "-cp", classPath, "-m", MAIN),
        command.split(" "));
  }

  /** The examples' package is the group's own, and two modules cannot share one. */
  @Test
  void itHasAPackageOfItsOwn() {
    assertThat(project.resolve("src/main/java/com/example/limiter/Saturate.java")).exists();
  }

  @Test
  void itsOwnTestsRunAndPass() {
    assertThat(buildLog)
        .containsPattern("Tests run: [1-9]\\d+, Failures: 0, Errors: 0, Skipped: 0");
  }

  @Test
  void theImageLoadsIt() throws IOException, InterruptedException {
    List<String> launcher = List.of("env", "-i", ImageIT.BUILT + "/bin/argand");
    String command =
        "bench model.yaml --mode train --batch 4 --seconds 0.1 --json --plugins target";
    assertThat(OutsideMaven.execute(project, launcher, command.split(" ")))
        .containsPattern("\"backend\" ?: ?\"vector\"");
  }

  @Test
  void fromADirectoryItGetsAVerdict() throws IOException, InterruptedException {
    assertThat(argand("check --activation saturate --json --plugins target", NOTHING, NOTHING))
        .containsPattern("\"shallow\" ?: ?\"yes\"");
  }

  @Test
  void onTheClassPathItTrainsAndIsRecorded() throws IOException, InterruptedException {
    Files.writeString(project.resolve("x.csv"), ("1+2j,".repeat(7) + "1j\n").repeat(4));
    Files.writeString(project.resolve("y.csv"), "1-1j\n".repeat(4));
    argand(
        "train model.yaml --input x.csv --target y.csv --epochs 1 --out m.safetensors",
        NOTHING,
        JAR);
    assertThatThrownBy(() -> SavedModels.load(project.resolve("m.safetensors")))
        .hasMessageContainingAll("saturate", "1.2");
  }

  @Test
  void onTheModulePathItIsListed() throws IOException, InterruptedException {
    assertThat(argand("plugins", JAR, NOTHING)).contains("saturate");
  }
}
