package dev.argand.architecture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the modules' public surface to a golden file, so that it changes only on purpose. */
class ModuleDescriptorsTest {
  private static final Path GOLDEN = Path.of("src/test/resources/modules.txt");
  private static final Path BUILT = Path.of("target/modules.txt");

  @Test
  void theDescriptorsAreThoseOnRecord() throws IOException {
    Files.writeString(
        BUILT,
        BuiltModule.all().stream()
            .map(module -> describe(module.descriptor()))
            .sorted()
            .collect(joining("\n")));
    assertThat(BUILT)
        .as("if the change is meant, copy %s to %s in tools/architecture", BUILT, GOLDEN)
        .hasSameTextualContentAs(GOLDEN);
  }

  private static String describe(ModuleDescriptor module) {
    return Stream.of(
            module.requires().stream()
                .filter(used -> !used.modifiers().contains(Requires.Modifier.MANDATED))
                .map(ModuleDescriptorsTest::describe),
            module.exports().stream().map(ModuleDescriptorsTest::describe),
            module.opens().stream().map(opened -> "opens " + opened),
            module.uses().stream().map(service -> "uses " + service),
            module.provides().stream().map(provided -> "provides " + provided.service()))
        .flatMap(Stream::sorted)
        .collect(joining("\n  ", (module.isOpen() ? "open " : "") + module.name() + "\n  ", "\n"));
  }

  private static String describe(Requires used) {
    return used.modifiers().stream()
        .sorted()
        .map(modifier -> modifier.name().toLowerCase(Locale.ROOT) + " ")
        .collect(joining("", "requires ", used.name()));
  }

  private static String describe(ModuleDescriptor.Exports exported) {
    String targets = exported.isQualified() ? " to " + new TreeSet<>(exported.targets()) : "";
    return "exports " + exported.source() + targets;
  }
}
