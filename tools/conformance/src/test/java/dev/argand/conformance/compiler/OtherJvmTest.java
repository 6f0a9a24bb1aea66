package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Registry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The backends under JVM options that the other tests do not have. */
class OtherJvmTest {
  private static final String INCUBATOR = "--add-modules=jdk.incubator.vector";

  @TempDir Path folder;

  static final class RandomGraphs {
    public static void main(String[] arguments) throws ReflectiveOperationException {
      Class<?> shapes = Class.forName("jdk.incubator.vector.VectorShape");
      System.out.println(shapes.getMethod("preferredShape").invoke(null));
      RandomGraphTest.BACKENDS.forEach(backend -> System.out.println("on " + backend.name()));
      for (int seed = 0; seed < 5; seed++) {
        new RandomGraphTest().everyBackendFollowsTheDefinitions(seed);
        new TiersTest().randomGraphsAndTheirGradients(seed);
      }
    }
  }

  static final class Choice {
    public static void main(String[] arguments) {
      Registry registry = Registry.load();
      System.out.println("by default: " + registry.backend().name());
      try {
        System.out.println("by name: " + registry.backend("vector").name());
      } catch (ArgandException refusal) {
        System.out.println("by name: " + refusal.getMessage());
      }
    }
  }

  @Test
  void randomGraphsFollowTheDefinitionsWith128BitVectors() throws Exception {
    assertThat(run(RandomGraphs.class, INCUBATOR, "-XX:MaxVectorSize=16"))
        .contains("S_128_BIT", "on vector");
  }

  static final class OneGraph {
    public static void main(String[] arguments) {
      new TiersTest().randomGraphsAndTheirGradients(1);
      System.out.println("by default: " + Registry.load().backend().name());
    }
  }

  @Test
  void theVectorApiCanBeLoadedLateAndWithoutAWarning() throws Exception {
    assertThat(run(OneGraph.class, "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED"))
        .containsExactly("by default: vector");
  }

  @Test
  void scalarStandsInWithoutTheOptimisingCompiler() throws Exception {
    assertFallsBack(run(Choice.class, INCUBATOR, "-XX:TieredStopAtLevel=1"), "(C2) is off");
  }

  @Test
  void scalarStandsInWithoutTheVectorApi() throws Exception {
    assertFallsBack(run(Choice.class), "--add-modules jdk.incubator.vector");
  }

  private static void assertFallsBack(List<String> output, String obstacle) {
    assertThat(output).contains("by default: scalar");
    assertThat(output.getLast())
        .startsWith("by name: the vector backend cannot run here")
        .contains(obstacle);
  }

  private List<String> run(Class<?> main, String... options)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(options));
    command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Path log = folder.resolve("output");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("the JVM ends").isTrue();
      assertThat(process.exitValue()).as(Files.readString(log)).isZero();
      return Files.readAllLines(log);
    } finally {
      process.destroyForcibly();
    }
  }
}
