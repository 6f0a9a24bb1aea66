package dev.argand.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Range;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each rule fails on code that breaks it. */
class PlantedViolationsTest {
  @TempDir static Path folder;

  private static JavaClasses planted;

  @BeforeAll
  static void plant() throws IOException, URISyntaxException {
    Path low =
        Files.writeString(
            folder.resolve("Low.java"),
            """
            package dev.argand.core;
            public class Low {
              dev.argand.nn.High upward;
              jdk.incubator.vector.FloatVector lanes;
              public java.util.List<com.google.common.collect.Range<Integer>> ranges() {
                System.out.println();
                return null;
              }
            }
            """);
    Path high =
        Files.writeString(
            folder.resolve("High.java"),
            "package dev.argand.nn; public class High { dev.argand.core.Low downward; }");
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                messages,
                "-cp",
                Path.of(Range.class.getProtectionDomain().getCodeSource().getLocation().toURI())
                    .toString(),
                "--add-modules=jdk.incubator.vector",
                "-proc:none",
                "-d",
                folder.toString(),
                low.toString(),
                high.toString());
    assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();
    planted = new ClassFileImporter().importPath(folder);
  }

  private static void assertBroken(ArchRule rule, String culprit) {
    assertThatThrownBy(() -> rule.check(planted))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("was violated (1 times)")
        .hasMessageContaining(culprit);
  }

  @Test
  void useOfAHigherLayer() {
    assertBroken(Rules.LAYERS, "Low.upward");
  }

  @Test
  void cycle() {
    assertBroken(Rules.NO_CYCLES, "High.downward");
  }

  @Test
  void printing() {
    assertBroken(Rules.NO_PRINTING, "System.out");
  }

  @Test
  void incubatorOutsideTheVectorBackend() {
    assertBroken(Rules.INCUBATOR, "Low.lanes");
  }

  @Test
  void guavaInsideAnExportedTypeArgument() {
    assertBroken(
        Rules.noGuavaIn(Set.of("dev.argand.core")), "exposes com.google.common.collect.Range");
  }

  @Test
  void providerThatTheClassPathWouldMiss() throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("META-INF/services")).resolve("a.Service"), "b.One");
    BuiltModule module =
        new BuiltModule(
            folder,
            ModuleDescriptor.newModule("b")
                .provides("a.Service", List.of("b.One", "b.Two"))
                .build());
    assertThat(module.serviceFiles()).containsKey("a.Service").isNotEqualTo(module.provides());
  }
}
