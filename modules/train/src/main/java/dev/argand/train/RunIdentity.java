package dev.argand.train;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.FrozenNetworkLoss;
import dev.argand.train.graph.Problem;
import dev.argand.train.loop.FormatOneIdentity;
import dev.argand.train.loop.TrainingPlan;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What ties a checkpoint to its run: a SHA-256 digest of each thing that the run depends on. */
final class RunIdentity {
  private static final String PREFIX = "digest/";

  private final TrainingPlan plan;
  private final Supplier<Map<String, Tensor>> digests = Suppliers.memoize(this::digests);

  RunIdentity(TrainingPlan plan) {
    this.plan = plan;
  }

  void addTo(Map<String, Tensor> checkpoint) {
    digests.get().forEach((subject, digest) -> checkpoint.put(PREFIX + subject, digest));
  }

  void check(Checkpoint checkpoint) {
    Optional<String> other =
        FormatOneIdentity.isIn(checkpoint.tensors())
            ? FormatOneIdentity.difference(checkpoint.tensors(), plan)
            : digests.get().entrySet().stream()
                .filter(own ->
                    !Arrays.equals(
                        own.getValue().toDoubles(),
                        checkpoint.get(PREFIX + own.getKey()).toDoubles()))
                .map(Map.Entry::getKey)
                .findFirst();
    if (other.isPresent()) {
      throw new ArgandException("the checkpoint is of a run with other " + other.get());
    }
  }

  /** In the order of blame: other data also change the scales, and other settings the weights. */
  private Map<String, Tensor> digests() {
    Problem problem = plan.problem();
    Map<String, Tensor> all = new LinkedHashMap<>();
    all.put("layers or settings", digest(structure(problem.network()), problem.settings()));
    all.put("data", digest(plan.digest().get(), classes(problem.network())));
    all.put("first weights", digest(values(problem.network())));
    List<?> frozen =
        problem.loss() instanceof FrozenNetworkLoss(Network amplifier, double gain, _, _)
            ? List.of(structure(amplifier), values(amplifier), gain)
            : List.of();
    all.put("precision, amplifier or gain", digest(problem.run().precision(), frozen));
    return all;
  }

  private static List<String> classes(Network network) {
    return network.model().outputNames().stream()
        .flatMap(output -> network.classes(output).stream())
        .toList();
  }

  private static String structure(Network network) {
    Model model = network.model();
    return new Model(
            model.inputs(), model.layers(), model.outputs(), Map.of(), Set.of(), model.origin())
        .toString();
  }

  private static List<?> values(Network network) {
    Hasher weights = Hashing.sha256().newHasher();
    network.weights().values().forEach(each -> Corpus.hash(each, weights));
    return List.of(
        weights.hash(), network.inputScales(), network.outputScales(), network.outputLimit());
  }

  private static Tensor digest(Object... parts) {
    byte[] bytes = Hashing.sha256().hashString(List.of(parts).toString(), UTF_8).asBytes();
    return Tensor.generateReal(Shape.of(bytes.length), at -> bytes[at]);
  }
}
