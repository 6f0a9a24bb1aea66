package dev.argand.train.settings;

import dev.argand.nn.Network;
import dev.argand.train.terms.TermMetric;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lets a network of several outputs be scored on those whose targets are at hand. */
public final class GivenTargets {
  private GivenTargets() {}

  /**
   * The network with only these outputs' terms of its loss, and their metrics. Names that are not
   * some of its targets change nothing, and are refused when the data are read.
   */
  public static Network narrow(Network network, Set<String> given) {
    List<String> wanted = network.targetNames();
    if (given.isEmpty() || !wanted.containsAll(given) || given.containsAll(wanted)) {
      return network;
    }
    Map<String, Object> terms = new LinkedHashMap<>();
    network.lossTerms().stream()
        .filter(term -> given.contains(term.value()))
        .forEach(term -> terms.put(term.value(), term.toData()));
    List<String> metrics =
        Settings.forScoring(network).metrics().stream()
            .filter(metric -> !(metric.plugin() instanceof TermMetric))
            .map(metric -> metric.plugin().name())
            .filter(name -> given.stream().anyMatch(output -> name.startsWith(output + ".")))
            .toList();
    return network.withTrain(
        Map.of(
            Keys.LOSS.name(),
            terms,
            Keys.METRICS.name(),
            metrics,
            Keys.MONITOR.name(),
            Keys.LOSS.name()));
  }
}
