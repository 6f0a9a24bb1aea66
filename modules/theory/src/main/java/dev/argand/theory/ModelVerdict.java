package dev.argand.theory;

import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Whether a model's family approximates every continuous target that has its symmetry. The family
 * of a dense model keeps its depth and grows wider; that of a convolutional model keeps its width
 * and repeats its blocks. It says nothing of one trained network.
 *
 * @param universal the answer
 * @param symmetry how the output follows circular shifts of the input
 * @param reasons why, in plain words
 * @param remedy the smallest of the changes tried after which the answer is yes
 */
public record ModelVerdict(
    Answer universal, Symmetry symmetry, List<String> reasons, Optional<Remedy> remedy) {
  /**
   * A change that makes a family universal.
   *
   * @param description what to change
   * @param model the changed model
   */
  public record Remedy(String description, Model model) {}

  /** Copies the reasons. */
  public ModelVerdict {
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

  /** One line on how the family is provably restricted, if it is. Quicker than a whole verdict. */
  public static Optional<String> restriction(Network network) {
    return network.trace().isChain()
        ? new Obstructions(layout(network)).all().findFirst()
        : Optional.empty();
  }

  private static Layout layout(Network network) {
    return new Layout(network.model(), network.registry(), network.trace());
  }

  private static ModelVerdict of(Layout layout) {
    if (!layout.trace().isChain()) {
      String reason =
          "The theorems are about chains of layers, and this model has named values that branch or weights that are shared.";
      return new ModelVerdict(
          Answer.UNKNOWN, layout.trace().symmetry(), List.of(reason), Optional.empty());
    }
    List<String> obstructions =
        new Obstructions(layout)
            .all()
            .map(clause -> Character.toUpperCase(clause.charAt(0)) + clause.substring(1) + ".")
            .toList();
    Finding finding =
        obstructions.isEmpty() ? byTheorems(layout) : new Finding(Answer.NO, obstructions);
    return new ModelVerdict(
        finding.answer(),
        layout.trace().symmetry(),
        finding.reasons(),
        finding.answer() == Answer.YES ? Optional.empty() : Remedies.smallest(layout));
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
