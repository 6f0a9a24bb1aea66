package dev.argand.conformance.plugins;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import dev.argand.core.plugin.Registry;
import dev.argand.testkit.BackendContract;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Every built-in backend through its contract. */
class BackendsTest {
  @TestFactory
  Stream<DynamicNode> keepTheContract() {
    return Fixtures.names(Registry.Kind.BACKEND).stream()
        .map(name -> dynamicContainer(name, new BackendContract(name) {}.checks()));
  }
}
