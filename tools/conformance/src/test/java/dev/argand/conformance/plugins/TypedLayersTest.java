package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.network;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.convTranspose;
import static dev.argand.nn.Layers.formula;
import static dev.argand.nn.Layers.gru;
import static dev.argand.nn.Layers.leakyRelu;
import static dev.argand.nn.Layers.mean;
import static dev.argand.nn.Layers.modRelu;
import static dev.argand.nn.Layers.parallel;
import static dev.argand.nn.Layers.pool;
import static dev.argand.nn.Layers.relu;
import static dev.argand.nn.Layers.softmaxModulus;
import static dev.argand.nn.Layers.split;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Model;
import dev.argand.store.ModelFiles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** The factories of {@link Layers} and the built-in plugins cannot drift apart. */
class TypedLayersTest {
  private final Map<String, Set<String>> typedOptions = new TreeMap<>();
  private final Map<String, Option<?>> options = new HashMap<>();
  private final List<LayerSpec> specs = new ArrayList<>();

  @Test
  void everyBuiltInAndEachOfItsOptionsHasATypedMethod() throws ReflectiveOperationException {
    for (Method factory : Layers.class.getDeclaredMethods()) {
      if (Modifier.isPublic(factory.getModifiers()) && !isByName(factory)) {
        Object made = call(factory, null);
        record(made);
        for (Method setter : made.getClass().getMethods()) {
          if (LayerSpec.Typed.class.isAssignableFrom(setter.getReturnType())
              && !setter.getName().equals("with")) {
            record(call(setter, made));
          }
        }
      }
    }
    Map<String, Set<String>> declared = new TreeMap<>();
    for (Registry.Entry entry : Fixtures.REGISTRY.entries()) {
      if (entry.provider() instanceof Plugin plugin
          && (plugin instanceof Layer
              || plugin instanceof Activation
              || plugin instanceof Pooling)) {
        declared.put(
            entry.name(), new TreeSet<>(plugin.options().stream().map(Option::name).toList()));
        plugin.options().forEach(option -> options.put(entry.name() + " " + option.name(), option));
      }
    }
    assertThat(typedOptions).isEqualTo(declared);
    for (LayerSpec spec : specs) {
      spec.options()
          .forEach((name, value) ->
              assertThat(options.get(spec.name() + " " + name).read(value, spec.origin()))
                  .isNotNull());
    }
  }

  private static boolean isByName(Method factory) {
    return List.of(factory.getParameterTypes()).contains(String.class)
        && !List.of("formula", "compute", "reuse").contains(factory.getName());
  }

  private void record(Object made) {
    LayerSpec spec = made instanceof Pooling.Spec pooling ? pooling.operator() : (LayerSpec) made;
    specs.add(spec);
    typedOptions.computeIfAbsent(spec.name(), _ -> new TreeSet<>()).addAll(spec.options().keySet());
  }

  private static Object call(Method method, Object target) throws ReflectiveOperationException {
    return method.invoke(
        target, Arrays.stream(method.getParameterTypes()).map(TypedLayersTest::example).toArray());
  }

  private static Object example(Class<?> type) {
    if (type.isArray()) {
      Object one = Array.newInstance(type.componentType(), 1);
      Array.set(one, 0, example(type.componentType()));
      return one;
    }
    return type.isEnum()
        ? type.getEnumConstants()[0]
        : Map.of(
                int.class,
                2,
                double.class,
                0.5,
                boolean.class,
                true,
                String.class,
                "z",
                Complex.class,
                new Complex(1, 2),
                LayerSpec.class,
                relu(),
                Pooling.Spec.class,
                mean(),
                Activation.Parameter.class,
                new Activation.Parameter("a", Domain.COMPLEX, false, new Complex(1, 0)))
            .get(type);
  }

  @Test
  void aTypedModelIsTheFileThatItStandsFor() {
    Model typed =
        Model.of(
            InputSpec.complex(1, 16),
            conv(8, 3).stride(2).causal(),
            convTranspose(4, 4).stride(2).padding(1),
            parallel().branch(modRelu(-0.2)).branch().sum(),
            formula("a * z + b").option("a", 2).parameter("b", 0.5),
            gru(3).activation(split(leakyRelu(0.1))).bidirectional(),
            pool(softmaxModulus(4)).window(2));
    Model file =
        Fixtures.model(
            "complex [1, 16]",
            """
            conv: {channels: 8, kernel: 3, stride: 2, anchor: last},
            conv-transpose: {channels: 4, kernel: 4, stride: 2, padding: 1},
            parallel: {branches: [[modrelu: {bias: -0.2}], []], join: sum},
            activation: {formula: a * z + b, options: {a: 2.0}, parameters: {b: 0.5}},
            gru: {units: 3, activation: {split: {function: {leaky-relu: {slope: 0.1}}}}, bidirectional: true},
            pool: {operator: {softmax-modulus: {beta: 4.0}}, window: 2}\
            """);
    assertThat(typed).isEqualTo(file).isEqualTo(ModelFiles.parse(typed.toString()));
    assertThat(network(typed).trace().output().shape()).isEqualTo(Shape.of(6, 8));
  }

  @Test
  void aMethodLeavesItsSpecAsItWas() {
    var plain = conv(8, 3);
    assertThat(plain.stride(2)).isNotEqualTo(plain);
    assertThat(plain).isEqualTo(LayerSpec.of("conv").with("channels", 8).with("kernel", 3));
  }

  @Test
  void aMapWithNoOrderPrintsTheSameInEveryJvm() {
    Map<String, Integer> unordered = Map.of("e", 5, "b", 2, "d", 4, "a", 1, "c", 3);
    Model model = Model.of(InputSpec.real(1), LayerSpec.of("x").with("table", unordered));
    assertThat(model.withTrain(unordered).toString())
        .contains("table: {a: 1, b: 2, c: 3, d: 4, e: 5}", "train: {a: 1, b: 2, c: 3, d: 4, e: 5}");
  }
}
