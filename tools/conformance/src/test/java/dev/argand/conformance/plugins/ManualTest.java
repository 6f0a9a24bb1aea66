package dev.argand.conformance.plugins;

import static dev.argand.conformance.docs.Pages.blocks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.testkit.Contract;
import dev.argand.train.Evaluation;
import dev.argand.train.Evaluator;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Examples;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The examples in the pages on layers and on plugins work as printed. */
class ManualTest {
  private static final String IMPORTS =
      """
      import module java.base;
      import dev.argand.core.*;
      import dev.argand.core.backend.*;
      import dev.argand.core.formula.*;
      import dev.argand.core.graph.*;
      import dev.argand.core.plugin.*;
      import dev.argand.core.spec.*;
      import dev.argand.nn.*;
      import dev.argand.testkit.*;
      """;
  private static final Pattern DECLARATION = Pattern.compile("class (\\w+) .*?(\\w+) \\{");

  @Test
  void theModelFilesBuild() throws IOException {
    assertThat(blocks("layers.md", "yaml"))
        .isNotEmpty()
        .allMatch(text -> Fixtures.network(ModelFiles.parse(text)).parameterCount() > 0);
  }

  @Test
  void theJavaModelBuilds(@TempDir Path folder) throws Exception {
    String source =
        "import static dev.argand.nn.InputSpec.*; import static dev.argand.nn.Layers.*;"
            + IMPORTS
            + "public class Page { public static Model model() { %s return model; } }"
                .formatted(blocks("layers.md", "java").getFirst());
    String file = Files.writeString(folder.resolve("Page.java"), source).toString();
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file))
        .isZero();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Model model = (Model) loader.loadClass("Page").getMethod("model").invoke(null);
      assertThat(Fixtures.network(model).trace().output().shape().size()).isEqualTo(10);
    }
  }

  @Test
  void everyBuiltInIsDescribed() throws IOException {
    StringBuilder manual = new StringBuilder();
    try (Stream<Path> pages = Files.list(Fixtures.ROOT.resolve("docs"))) {
      for (Path page : pages.filter(file -> file.toString().endsWith(".md")).toList()) {
        manual.append(Files.readString(page));
      }
    }
    assertThat(Fixtures.REGISTRY.entries())
        .filteredOn(entry -> entry.kind() != Registry.Kind.BACKEND)
        .map(Registry.Entry::name)
        .allMatch(name -> manual.indexOf("`" + name + "`") >= 0);
  }

  @TestFactory
  List<DynamicNode> thePluginsCompileAndKeepTheirContracts(@TempDir Path folder) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
    List<String> tests = new ArrayList<>();
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    List<String> sources = new ArrayList<>(blocks("plugins.md", "java"));
    sources.addAll(blocks("training-plugins.md", "java"));
    for (String source : sources) {
      MatchResult declaration = DECLARATION.matcher(source).results().findFirst().orElseThrow();
      String name = declaration.group(1);
      String kind = declaration.group(2);
      arguments.add(Files.writeString(folder.resolve(name + ".java"), IMPORTS + source).toString());
      if (kind.endsWith("Contract")) {
        tests.add(name);
      } else {
        String service = kind.equals("Backend") ? "backend." + kind : "plugin." + kind;
        Files.writeString(
            services.resolve("dev.argand.core." + service),
            name + "\n",
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      }
    }
    assertThat(tests)
        .containsExactly(
            "SwishTest",
            "EchoTest",
            "EnvelopeTest",
            "MidrangeTest",
            "OneThreadTest",
            "SiSnrTest",
            "RmsPropTest",
            "BitErrorRateTest");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    return contracts(folder, tests);
  }

  private static List<DynamicNode> contracts(Path classes, List<String> tests) throws Exception {
    ClassLoader original = Thread.currentThread().getContextClassLoader();
    Thread.currentThread()
        .setContextClassLoader(new URLClassLoader(new URL[] {classes.toUri().toURL()}, original));
    try {
      List<DynamicNode> all = new ArrayList<>();
      for (String name : tests) {
        Constructor<?> constructor =
            Thread.currentThread().getContextClassLoader().loadClass(name).getDeclaredConstructor();
        constructor.setAccessible(true);
        all.add(dynamicContainer(name, ((Contract) constructor.newInstance()).checks().toList()));
      }
      Network network =
          Network.of(ModelFiles.parse(blocks("training-plugins.md", "yaml").getFirst()));
      all.add(dynamicTest("the training plugins work from a model file", () -> equalizes(network)));
      return all;
    } finally {
      Thread.currentThread().setContextClassLoader(original);
    }
  }

  /** Removes an echo from QPSK symbols. */
  private static void equalizes(Network network) {
    Random random = new Random(1);
    Tensor sent =
        Tensor.generateComplex(
            Shape.of(1000), _ -> new Complex(2 * random.nextInt(2) - 1, 2 * random.nextInt(2) - 1));
    Tensor received =
        Tensor.generateComplex(
            sent.shape(), at -> sent.get(at).plus(sent.get(Math.max(0, at - 1)).times(0.3)));
    Network start =
        network.withSomeWeights(Map.of("0.weight", Tensor.real(Shape.of(1, 1, 3), 0.9, 1, 0.5)));
    RunSettings scalar = RunSettings.defaults().withBackend("scalar");
    Training run = Trainer.of(start, scalar).start(Examples.of(received, sent));
    Evaluation score = Evaluator.of(run.finish().predictor(scalar)).evaluate(received, sent);
    assertThat(
            Evaluator.of(start.predictor(scalar)).evaluate(received, sent).metric("bit-error-rate"))
        .isGreaterThan(0.05);
    assertThat(score.metric("bit-error-rate")).isZero();
    assertThat(run.history().getLast().loss()).isLessThan(0.1);
    Training bySnr =
        Trainer.of(start.withTrain(Map.of("loss", "si-snr")), scalar)
            .start(Examples.of(received, sent));
    bySnr.finish();
    assertThat(bySnr.history().getLast().loss()).isLessThan(-15);
  }
}
