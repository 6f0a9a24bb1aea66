package dev.argand.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules that only the main sources can show. */
class SourcesTest {
  private static final Path ROOT = Path.of(System.getProperty("argand.root"));
  private static final Pattern FLAG_IN_TEXT =
      Pattern.compile("\"[^\"\n]*(?<![\\w-])--(?!add-modules)[a-z][^\"\n]*\"");

  private static List<Path> sources(String... folders) throws IOException {
    List<Path> sources = new ArrayList<>();
    for (String folder : folders) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
        files
            .filter(file ->
                ROOT.relativize(file)
                    .toString()
                    .matches("(?!.*/target/).*/src/main/java/.+/.+\\.java"))
            .forEach(sources::add);
      }
    }
    assertThat(sources).hasSizeGreaterThan(300);
    return sources;
  }

  @Test
  void eachPackageIsSmallAndSaysWhatItIsFor() throws IOException {
    Map<Path, List<Path>> packages =
        sources("modules", "plugins", "tools/cli", "tools/bench").stream()
            .collect(Collectors.groupingBy(Path::getParent));
    assertThat(packages.keySet()).filteredOn(folder -> packages.get(folder).size() > 20).isEmpty();
    assertThat(packages.keySet())
        .filteredOn(folder -> Files.notExists(folder.resolve("package-info.java")))
        .isEmpty();
  }

  @Test
  void noLibraryMessageNamesAFlag() throws IOException {
    assertThat("\"use --layout\"").containsPattern(FLAG_IN_TEXT);
    List<String> found = new ArrayList<>();
    for (Path source : sources("modules", "plugins")) {
      // The job that spark-submit starts is a front end, with flags of its own.
      if (!source.getFileName().toString().startsWith("Submit")) {
        FLAG_IN_TEXT
            .matcher(Files.readString(source))
            .results()
            .forEach(text -> found.add(source.getFileName() + ": " + text.group()));
      }
    }
    assertThat(found).isEmpty();
  }
}
