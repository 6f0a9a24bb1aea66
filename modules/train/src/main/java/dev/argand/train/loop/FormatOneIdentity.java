package dev.argand.train.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Options;
import dev.argand.nn.Network;
import dev.argand.train.data.internal.Block;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.FrozenNetworkLoss;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.loader.Preparation;
import dev.argand.train.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks a checkpoint of format 1 against a run. That format holds three 32-bit hashes of text: the
 * layers with the settings, the data's sizes and energies, and the precision with the gain. This
 * class writes the same text.
 */
public final class FormatOneIdentity {
  private static final String IDENTITY = "identity";
  private static final String KEYS =
      """
      loss optimizer learning-rate batch epochs seed init standardize segment schedule warmup \
      plateau-patience plateau-factor momentum beta2 epsilon weight-decay clip history sketch refine \
      freeze validation patience keep-best augment huber-delta class-weights ignore-label \
      label-smoothing\
      """;

  private FormatOneIdentity() {}

  public static boolean isIn(Map<String, Tensor> checkpoint) {
    return checkpoint.containsKey(IDENTITY);
  }

  /** What the checkpoint's run had otherwise, if anything. */
  public static Optional<String> difference(Map<String, Tensor> checkpoint, TrainingPlan plan) {
    Tensor recorded = Objects.requireNonNull(checkpoint.get(IDENTITY));
    Problem problem = plan.problem();
    Optional<Double> gain =
        problem.loss() instanceof FrozenNetworkLoss chain
            ? Optional.of(chain.gain())
            : Optional.empty();
    if (recorded.re(0) != hash(layers(problem.network()), settings(problem))) {
      return Optional.of("layers or settings");
    }
    // The hash of data in several parts depended on the heap, so it cannot be made again.
    Optional<Preparation> whole = plan.local().filter(data -> wasOnePart(data.training().corpus()));
    if (whole.isPresent() && recorded.re(1) != hash(whole.get())) {
      return Optional.of("data");
    }
    return recorded.re(2) == hash(problem.run().precision(), gain)
        ? Optional.empty()
        : Optional.of("precision or gain");
  }

  /** Format 1 held up to a tenth of the heap in one part, and at most 1 GB. */
  private static boolean wasOnePart(Corpus data) {
    Block first = data.first(1);
    double bytes =
        Stream.of(first.input(), first.target())
            .mapToDouble(
                each -> (double) each.size() * each.domain().parts() * each.precision().bytes())
            .sum();
    double most = Math.min(Runtime.getRuntime().maxMemory() / 10.0, 1 << 30);
    return data.series().size() == 1
        && bytes * (double) data.series().getFirst().count() <= most / 2;
  }

  /** A predistorter's limiter was its last layer. */
  private static List<LayerSpec> layers(Network network) {
    List<LayerSpec> layers = new ArrayList<>(network.model().layers());
    network
        .outputLimit()
        .ifPresent(limit -> {
          double most = limit / network.outputScales().byChannel().stream().findFirst().orElse(1.0);
          layers.add(
              LayerSpec.activation("where(abs(z) > %s, %s * phase(z), z)".formatted(most, most)));
        });
    return layers;
  }

  private static List<Optional<Object>> settings(Problem problem) {
    Options values = Settings.check(problem.network().model().train());
    String optimizer = problem.settings().optimizer().plugin().name();
    List<Optional<Object>> settings =
        new ArrayList<>(Splitter.on(' ').splitToStream(KEYS).map(values::find).toList());
    settings.set(1, Optional.of(optimizer.toUpperCase(Locale.ROOT).replace('-', '_')));
    return settings;
  }

  private static int hash(Preparation data) {
    DataLoader training = data.training();
    return hash(
        training.inputs,
        training.targets,
        1,
        data.validation().map(held -> held.inputs + " " + held.targets));
  }

  private static int hash(Object... parts) {
    return Hashing.sha256().hashString(List.of(parts).toString(), UTF_8).asInt();
  }
}
