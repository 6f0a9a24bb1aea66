package dev.argand.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Executable;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Graph;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryTest {
  @TempDir static Path classes;
  @TempDir static Path jars;

  @BeforeAll
  static void buildJars() throws IOException {
    Path source =
        Files.writeString(
            classes.resolve("Good.java"),
            """
            import dev.argand.core.formula.Formula;
            import dev.argand.core.plugin.*;
            public class Good implements Activation {
              public String name() { return getClass().getSimpleName().toLowerCase(); }
              public Formula formula(ActivationContext context) { return Formula.parse("z * z"); }
              public static class Twin extends Good {}
              public static class Future extends Good {}
              public static class Throwing extends Good {
                public Throwing() { throw new IllegalStateException("no licence"); }
              }
            }
            """);
    String path = System.getProperty("java.class.path");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", path, source.toString()))
        .isZero();
    jar("good", "Good", Registry.VERSION);
    jar("twin one", "Good$Twin", Registry.VERSION);
    jar("twin-two", "Good$Twin", Registry.VERSION);
    jar("future", "Good$Future", "99.0.0");
    jar("throwing", "Good$Throwing", Registry.VERSION);
    jar("hollow", "Absent", Registry.VERSION);
    Files.writeString(jars.resolve("torn.jar"), "not a jar");
  }

  private static void jar(String name, String provider, String version) throws IOException {
    try (JarOutputStream out =
        new JarOutputStream(Files.newOutputStream(jars.resolve(name + ".jar")))) {
      out.putNextEntry(new JarEntry("META-INF/MANIFEST.MF"));
      out.write(("Implementation-Version: 1.2\nArgand-Version: " + version + "\n").getBytes(UTF_8));
      out.putNextEntry(new JarEntry("META-INF/services/" + Activation.class.getName()));
      out.write(provider.getBytes(UTF_8));
      for (String type : Stream.of("Good", provider).distinct().toList()) {
        if (Files.exists(classes.resolve(type + ".class"))) {
          out.putNextEntry(new JarEntry(type + ".class"));
          Files.copy(classes.resolve(type + ".class"), out);
        }
      }
    }
  }

  @Test
  void brokenJarsInADirectoryAreNamedAndTheRestWork() {
    Registry registry = Registry.load(jars);
    assertGoodWorksAndFaultsAreNamed(registry);
    assertThat(registry.problems()).hasSize(5).anyMatch(text -> text.contains("torn.jar"));
    assertThatThrownBy(() -> registry.layer(LayerSpec.of("twin")))
        .hasMessageContainingAll("twin one.jar", "twin-two.jar");
  }

  @Test
  void brokenJarsOnTheClassPathAreNamedAndTheRestWork() throws IOException {
    List<URL> path = new ArrayList<>();
    for (String name : List.of("hollow", "throwing", "future", "good")) {
      path.add(jars.resolve(name + ".jar").toUri().toURL());
    }
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(path.toArray(URL[]::new), before)) {
      Thread.currentThread().setContextClassLoader(loader);
      assertGoodWorksAndFaultsAreNamed(Registry.load());
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private static void assertGoodWorksAndFaultsAreNamed(Registry registry) {
    assertThat(registry.activation(LayerSpec.of("Good"), Domain.REAL).formula())
        .hasToString("z * z");
    assertThat(registry.layer(LayerSpec.of("good")).plugin().version()).isEqualTo("1.2");
    assertThat(registry.problems())
        .anyMatch(text -> text.contains("future.jar") && text.contains("built for Argand 99.0.0"))
        .anyMatch(text -> text.contains("throwing.jar") && text.contains("no licence"))
        .anyMatch(text -> text.contains("hollow.jar") && text.contains("Absent"));
    assertThatThrownBy(() -> registry.layer(LayerSpec.of("god")))
        .hasMessageContaining("did you mean 'good'");
  }

  @Test
  void aFormulaNamesAnOptionWithAnUnderscoreForItsHyphen() {
    class Scaled extends AbstractPlugin implements Activation {
      Scaled() {
        super("scaled", "", Option.number("full-scale").orElse(2.0));
      }

      @Override
      public Formula formula(ActivationContext context) {
        return Formula.parse("z / full_scale");
      }
    }
    assertThat(
            Registry.load()
                .with(new Scaled())
                .activation(LayerSpec.of("scaled", 3), Domain.REAL)
                .formula())
        .hasToString("z / 3");
  }

  private record Stub(String name, int priority, Optional<String> obstacle) implements Backend {
    @Override
    public String summary() {
      return name;
    }

    @Override
    public Executable compile(Graph graph, Precision precision, int threads) {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  void theBestBackendWithoutAnObstacleIsChosen() {
    Registry blocked = Registry.load().with(new Stub("fast", 9, Optional.of("no SIMD")));
    Registry registry =
        blocked.with(new Stub("a", 1, Optional.empty()), new Stub("b", 2, Optional.empty()));
    assertThat(registry.backend().name()).isEqualTo("b");
    assertThat(registry.backend("A").name()).isEqualTo("a");
    assertThatThrownBy(() -> registry.backend("fast")).hasMessageContaining("no SIMD");
    assertThatThrownBy(blocked::backend).hasMessageContainingAll("no backend", "no SIMD");
  }

  /** These tests have no SLF4J provider, like many a library's user. */
  @Test
  void theScalarFallBackIsHeardWithoutALoggingProvider() {
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    StreamHandler listener = new StreamHandler(said, new SimpleFormatter());
    Logger logger = Logger.getLogger(Registry.class.getName());
    logger.addHandler(listener);
    try {
      Registry alone = Registry.load().with(new Stub("scalar", 0, Optional.empty()));
      alone.backend();
      alone.with(new Stub("vector", 9, Optional.of("no incubator module"))).backend();
    } finally {
      logger.removeHandler(listener);
    }
    listener.flush();
    assertThat(said.toString(Charset.defaultCharset()))
        .contains("merge the files under META-INF/services", "no incubator module");
  }

  private record Root(String name) implements Activation {
    @Override
    public List<Option<?>> options() {
      return List.of(Option.number("shift").orElse(1.0));
    }

    @Override
    public Formula formula(ActivationContext context) {
      return context.parameter("gain", 2).times(Formula.parse("sqrt(z + shift)"));
    }
  }

  @Test
  void anActivationGetsItsOptionsAndMustKeepRealInputReal() {
    Registry registry = Registry.load().with(new Root("root"));
    LayerSpec spec = LayerSpec.of("root", Map.of("shift", 3));
    assertThat(registry.activation(spec, Domain.COMPLEX).initialFormula())
        .hasToString("2 * sqrt(z + 3)");
    assertThatThrownBy(() -> registry.activation(spec, Domain.REAL))
        .hasMessageContaining("can leave the reals");
  }

  @Test
  void theVersionIsTheBuilds() throws IOException {
    assertThat(Files.readString(Path.of(System.getProperty("argand.root"), "pom.xml")))
        .contains("argand-parent</artifactId>\n  <version>" + Registry.VERSION + "<");
  }
}
