package dev.argand.train.graph;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Registry;
import java.util.function.Supplier;

/** Calls into a loss, an optimiser or a metric, so that its faults name it. */
final class PluginCalls {
  private PluginCalls() {}

  static <T> T of(Plugin plugin, Supplier<T> call) {
    try {
      return call.get();
    } catch (RuntimeException | LinkageError thrown) {
      throw thrown instanceof ArgandException fault ? fault : Registry.failure(plugin, thrown);
    }
  }

  static Node realScalar(Plugin plugin, Node value) {
    if (value.domain() != Domain.REAL || value.shape().size() != 1) {
      throw new ArgandException(
          "'%s' must give real scalars, not %s %s; log and sqrt are complex unless their argument is abs(...)"
              .formatted(plugin.name(), value.domain(), value.shape()));
    }
    return value.reshape(Shape.SCALAR);
  }
}
