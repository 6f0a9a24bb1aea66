package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Trace;
import dev.argand.store.ModelFiles;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks a layer in small example models: gradients against finite differences, agreement of the
 * backends, finite results at zero, independent samples, saving and loading, the state that a
 * recurrence carries, and the symmetry and reach that it states or that are derived for it.
 */
public abstract class LayerContract extends Contract {
  private final String name;
  private final List<Model> examples;

  /** For the layer of this name; each example is the text of a model file that uses it. */
  protected LayerContract(String name, String... examples) {
    this(name, Stream.of(examples).map(ModelFiles::parse).toList());
  }

  /** For the layer of this name; each example uses it. */
  protected LayerContract(String name, List<Model> examples) {
    super(Registry.Kind.LAYER, name);
    this.name = name;
    this.examples = List.copyOf(examples);
  }

  @Override
  final Stream<DynamicTest> ownChecks(Registry registry) {
    return Stream.concat(
        Stream.of(dynamicTest("occurs in its examples", () -> occurs(registry))),
        IntStream.range(0, examples.size())
            .boxed()
            .flatMap(index ->
                labelled(
                    "example " + (index + 1),
                    NetworkChecks.of(examples.get(index), registry, backends(registry)))));
  }

  private void occurs(Registry registry) {
    assertTrue(!examples.isEmpty(), "there is no example");
    for (Model example : examples) {
      assertTrue(
          Trace.of(example, registry).steps().stream()
              .anyMatch(step -> step.plugin().name().equals(name)),
          () -> "'" + name + "' does not occur in\n" + example);
    }
  }
}
