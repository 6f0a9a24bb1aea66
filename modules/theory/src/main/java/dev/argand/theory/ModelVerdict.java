package dev.argand.theory;

import com.google.common.collect.Sets;
import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What a model's family can approximate. It says nothing of one trained network.
 *
 * @param approximates what it approximates as its hidden layers grow wider
 * @param guarantees what holds of it whatever its weights
 * @param universal whether it approximates every continuous target of its whole input that has its
 *     {@code symmetry}. Here a dense model keeps its depth and grows wider, and a convolutional one
 *     keeps its width and repeats its blocks
 * @param symmetry how the output follows circular shifts of the input
 * @param reasons why it is universal or not, in plain words
 * @param remedy the smallest of the changes tried after which it is universal
 */
public record ModelVerdict(
    Scope approximates,
    Set<Model.Guarantee> guarantees,
    Answer universal,
    Symmetry symmetry,
    List<String> reasons,
    Optional<Remedy> remedy) {
  /**
   * The maps that a model approximates as its hidden layers grow wider, uniformly on bounded inputs
   * and away from padded ends. Where the model pools, it is about linear combinations of the
   * features before the first pooling.
   *
   * @param verdict yes if it approximates every continuous map that has the {@code phase} and reads
   *     {@code span} neighbouring positions, and no larger span will do; no if there is no such
   *     span
   * @param span with a yes, the positions along each spatial axis
   * @param phase with a yes, how those maps follow the input's phase
   * @param summary the verdict in one sentence
   * @param unread by axis, the offsets inside its reach that it never reads; empty if it may read
   *     any distance
   * @param narrowest the hidden layer with the fewest real numbers at a position, which is the
   *     first that must grow
   * @param reasons why, in plain words
   */
  public record Scope(
      Answer verdict,
      List<Integer> span,
      Optional<Phase> phase,
      String summary,
      List<List<Integer>> unread,
      Optional<TracedLayer> narrowest,
      List<String> reasons) {
    /** Copies the lists. */
    public Scope {
      span = List.copyOf(span);
      unread = unread.stream().map(List::copyOf).toList();
      reasons = List.copyOf(reasons);
    }
  }

  /** How a map follows a turn of the phase of its whole input. */
  public enum Phase {
    /** In any way. */
    FREE,
    /** It turns by the same angle. */
    EQUIVARIANT,
    /** It does not change. */
    INVARIANT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A change that makes a family universal.
   *
   * @param description what to change
   * @param model the changed model
   */
  public record Remedy(String description, Model model) {}

  /** Copies the reasons. */
  public ModelVerdict {
    guarantees = Sets.immutableEnumSet(guarantees);
    reasons = List.copyOf(reasons);
  }

  /**
   * The verdict on a model.
   *
   * @throws ArgandException if its layers do not fit together
   */
  public static ModelVerdict of(Model model, Registry registry) {
    return of(model, registry, Trace.of(model, registry));
  }

  /** As {@link #of(Model, Registry)}, where the model's {@link Trace#of} is at hand. */
  public static ModelVerdict of(Model model, Registry registry, Trace trace) {
    return of(new Layout(model, registry, trace));
  }

  /** The verdict on a network's model; its weights play no part. */
  public static ModelVerdict of(Network network) {
    return of(layout(network));
  }

  /**
   * One line on a restriction that is hardly ever meant, if the model has one: it drops some input,
   * is affine, or is holomorphic. Quicker than a whole verdict.
   */
  public static Optional<String> restriction(Network network) {
    return new Obstructions(layout(network)).unintended();
  }

  /**
   * Whether {@link #universal} adds to the scope. Of a model that approximates all maps of a
   * window, it would only say that they are not all maps.
   */
  public boolean isUniversalityNews() {
    return approximates.verdict != Answer.YES || universal == Answer.YES;
  }

  private static Layout layout(Network network) {
    return new Layout(network.model(), network.registry(), network.trace());
  }

  private static ModelVerdict of(Layout layout) {
    Finding finding = ofWholeInput(layout);
    boolean needsRemedy = finding.answer() != Answer.YES && layout.trace().isChain();
    return new ModelVerdict(
        new Scopes(layout).verdict(),
        layout.trace().guarantees(),
        finding.answer(),
        layout.trace().symmetry(),
        finding.reasons(),
        needsRemedy ? Remedies.smallest(layout) : Optional.empty());
  }

  private static Finding ofWholeInput(Layout layout) {
    if (!layout.trace().isChain()) {
      return Finding.unknown(
          "The papers' theorems are about chains of layers, and this model has named values that branch or weights that are shared.");
    }
    List<String> obstructions = new Obstructions(layout).all().map(Finding::sentence).toList();
    return obstructions.isEmpty() ? byTheorems(layout) : new Finding(Answer.NO, obstructions);
  }

  static Finding byTheorems(Layout layout) {
    Optional<DenseFamily> dense = DenseFamily.of(layout);
    if (dense.isPresent()) {
      return dense.get().verdict();
    }
    return layout.space().rank() > 0
        ? ConvolutionalFamily.verdict(layout)
        : Finding.unknown(
            "The theorems are about dense layers and activations in turn, and no obstruction was found.");
  }

  /** Whether a family of networks is universal. A yes or a no is proved. */
  public enum Answer {
    /** It approximates every continuous target that has its symmetry. */
    YES,
    /** Some such target stays out of reach, however large the network. */
    NO,
    /** The theorems are silent, or their conditions could not be decided. */
    UNKNOWN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
