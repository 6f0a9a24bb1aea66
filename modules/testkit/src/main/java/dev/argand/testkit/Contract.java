package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.backend.Backend;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What every plugin must do. Extend the contract of its kind, and JUnit runs the checks. */
public abstract class Contract {
  private final Registry.Kind kind;
  private final String name;

  Contract(Registry.Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  /** Where the plugin is found: by default through its service declaration, as users find it. */
  protected Registry registry() {
    return Registry.load();
  }

  /** The backends that must agree with the scalar one in double: all that run here. */
  static List<Backend> backends(Registry registry) {
    return registry.entries().stream()
        .filter(entry -> entry.kind() == Registry.Kind.BACKEND)
        .map(entry -> (Backend) entry.provider())
        .filter(backend -> backend.obstacle().isEmpty())
        .toList();
  }

  /** The checks, each under the name of what it demands. */
  @TestFactory
  public final Stream<DynamicTest> checks() {
    Registry registry = registry();
    DynamicTest registered =
        dynamicTest("is registered, with a summary", () -> registered(registry));
    return claims(registry).size() == 1
        ? Stream.concat(Stream.of(registered), ownChecks(registry))
        : Stream.of(registered);
  }

  abstract Stream<DynamicTest> ownChecks(Registry registry);

  final Object provider(Registry registry) {
    return claims(registry).getFirst().provider();
  }

  private List<Registry.Entry> claims(Registry registry) {
    return registry.entries().stream()
        .filter(entry -> entry.kind() == kind && entry.name().equals(name))
        .toList();
  }

  private void registered(Registry registry) {
    assertEquals(
        1,
        claims(registry).size(),
        () ->
            "providers of the %s '%s', listed in META-INF/services or module-info; problems: %s"
                .formatted(kind, name, registry.problems()));
    assertFalse(claims(registry).getFirst().summary().isBlank(), "the summary is empty");
  }

  /** The checks on real and on complex input. A plugin may refuse one of the two. */
  static Stream<DynamicTest> forAcceptedDomains(
      Registry registry,
      Function<Domain, Model> model,
      Function<Domain, Stream<DynamicTest>> checks) {
    return forAcceptedDomains(
        List.of(Domain.values()), domain -> Trace.of(model.apply(domain), registry), checks);
  }

  /** The checks on those domains whose trial the plugin does not refuse. */
  static Stream<DynamicTest> forAcceptedDomains(
      List<Domain> domains,
      Function<Domain, ?> trial,
      Function<Domain, Stream<DynamicTest>> checks) {
    List<Domain> accepted = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (Domain domain : domains) {
      try {
        var _ = trial.apply(domain);
        accepted.add(domain);
      } catch (ArgandException refusal) {
        refusals.add(refusal.getMessage());
      }
    }
    return Stream.concat(
        Stream.of(
            dynamicTest(
                "accepts real or complex input",
                () -> assertTrue(!accepted.isEmpty(), refusals::toString))),
        accepted.stream().flatMap(domain -> labelled(domain, checks.apply(domain))));
  }

  static Stream<DynamicTest> labelled(Object label, Stream<DynamicTest> checks) {
    return checks.map(
        check -> dynamicTest(label + ": " + check.getDisplayName(), check.getExecutable()));
  }
}
