package dev.argand.archetype;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.plugin.Registry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates a plugin project, builds it with Maven, and uses its jar from the command line. */
class ArchetypeTest {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final String ARGAND = System.getProperty("java.class.path");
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

  private static String argand(List<String> paths, String... arguments)
      throws IOException, InterruptedException {
    List<String> program = new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=1"));
    program.addAll(paths);
    program.add("dev.argand.cli.Main");
    return OutsideMaven.execute(project, program, arguments);
  }

  private static String withDirectory(String command) throws IOException, InterruptedException {
    return argand(List.of("-cp", ARGAND), (command + " --plugins target").split(" "));
  }

  @Test
  void itsOwnTestsRunAndPass() {
    assertThat(buildLog)
        .containsPattern("Tests run: [1-9]\\d+, Failures: 0, Errors: 0, Skipped: 0");
  }

  @Test
  void theJarIsFoundInADirectory() throws IOException, InterruptedException {
    assertThat(withDirectory("plugins")).contains("saturate");
  }

  @Test
  void theJarIsFoundOnTheClassPath() throws IOException, InterruptedException {
    assertThat(argand(List.of("-cp", ARGAND + File.pathSeparator + JAR), "plugins"))
        .contains("saturate");
  }
}
