package dev.argand.integration;

import static dev.argand.integration.OutsideMaven.execute;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.plugin.Registry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds fresh clones of the work tree, in paths with spaces. */
class CloneIT {
  private static Path folder;
  private static Path origin;
  private static Path clone;

  @BeforeAll
  static void commitAndClone(@TempDir Path temporary) throws IOException, InterruptedException {
    folder = temporary;
    origin = folder.resolve("origin.git");
    execute(folder, List.of("git", "init", "--bare", origin.toString()));
    List<String> git =
        List.of(
            "git",
            "--git-dir=" + origin,
            "--work-tree=" + OutsideMaven.ROOT,
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false");
    execute(folder, git, "add", "--all");
    execute(folder, git, "commit", "--message=The work tree");
    clone = cloneInto("my work/first clone");
  }

  private static Path cloneInto(String path) throws IOException, InterruptedException {
    execute(folder, List.of("git", "clone", origin.toUri().toString(), path));
    return folder.resolve(path);
  }

  @Test
  void theDemoBuildsAndRuns() throws IOException, InterruptedException {
    String output =
        execute(clone, List.of("tools/argand", "demo", "--json", "--report", "a report.html"));
    assertThat(ImageIT.figure("nmse_db", output))
        .isLessThan(ImageIT.figure("linear_nmse_db", output) - 5);
    assertThat(clone.resolve("a report.html")).isNotEmptyFile();
  }

  @Test
  void theTestCommandRuns() throws IOException, InterruptedException {
    // One module shows that the scripts and checks take the path; all would double the time.
    assertThat(
            execute(
                cloneInto("my work/to test"), List.of("tools/test", "-pl", "modules/core", "-am")))
        .containsPattern("Tests run: [1-9]\\d+, Failures: 0, Errors: 0");
  }

  @Test
  void aReleaseIsCompleteAndReproducible() throws IOException, InterruptedException {
    List<String> release = List.of("mvn", "-B", "-Prelease", "-Dquick", "-Dmaven.test.skip");
    String page = Files.readString(clone.resolve("docs/getting-started.md"));
    String install =
        page.lines().filter(line -> line.startsWith("mvn install")).findFirst().orElseThrow();
    execute(clone, List.of(install.replace("install", "-B clean package").split(" ")));
    assertThat(clone.resolve("modules/spark/target")).doesNotExist();
    Path other = cloneInto("second");
    execute(other, release, "package", "-pl", "modules/store", "-am");

    try (Stream<Path> files = Files.walk(clone, 6)) {
      assertThat(files.filter(file -> file.endsWith("src/main/java/module-info.java")))
          .filteredOn(file -> !file.startsWith(clone.resolve("tools")))
          .hasSizeGreaterThan(10)
          .allSatisfy(file ->
              assertThat(file.getParent().resolve("../../../target"))
                  .isDirectoryContaining("glob:**-sources.jar")
                  .isDirectoryContaining("glob:**-javadoc.jar"));
    }
    for (String module : List.of("core", "compiler", "nn", "store")) {
      for (String kind : List.of("", "-sources", "-javadoc")) {
        String jar =
            "modules/%s/target/argand-%s-%s%s.jar"
                .formatted(module, module, Registry.VERSION, kind);
        assertThat(other.resolve(jar)).hasSameBinaryContentAs(clone.resolve(jar));
      }
    }
  }
}
