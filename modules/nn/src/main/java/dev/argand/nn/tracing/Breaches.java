package dev.argand.nn.tracing;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Proves a model's guarantees from its graph. Each method gives nothing if its proof succeeds, and
 * otherwise a clause that names the layer at which it ends.
 *
 * @param whole how the output depends on the input's positions
 * @param steps the layers, in order of completion
 */
public record Breaches(Node input, Node output, Locality whole, List<Step> steps) {
  /** A layer, with what its output reads of the model's input. */
  public record Step(Object layer, Node output, List<Reach> field) {}

  private static final String CAUSES = "; a bias does, and so does an activation that ";

  /** Why it may not be causal. */
  public Optional<String> lookAhead() {
    if (whole.reach().size() != 1 || output.shape().rank() != 2) {
      return Optional.of("its input and output do not both have one spatial axis");
    }
    Predicate<Reach> isCausal = axis -> axis.after() <= 0 && !axis.wraps();
    return isCausal.test(whole.reach().getFirst())
        ? Optional.empty()
        : Optional.of(
            first(layer -> !layer.field().stream().allMatch(isCausal))
                + " may read later inputs; a convolution needs 'anchor: last' and 'padding: zeros'");
  }

  /** Why it may not be time-invariant away from its ends. */
  public Optional<String> dependenceOnPosition() {
    if (whole.reach().isEmpty() || output.shape().rank() != whole.reach().size() + 1) {
      return Optional.of("its output does not keep spatial axes of its input");
    }
    Predicate<Reach> slides =
        axis ->
            axis.period() == 1
                && (axis.before() != Reach.UNBOUNDED || axis.after() != Reach.UNBOUNDED);
    return whole.symmetry() == Symmetry.EQUIVARIANT || whole.reach().stream().allMatch(slides)
        ? Optional.empty()
        : Optional.of(
            first(layer -> !layer.field().stream().allMatch(slides))
                + " has a stride, or may read the ends from any distance");
  }

  /** Why its output may not turn by this multiple of a turn of its input's phase. */
  public Optional<String> otherPhase(int wanted) {
    return input.domain() == Domain.REAL
        ? Optional.of("its input is real, and so has only a sign")
        : otherGrade(Turn.ROTATION, wanted, CAUSES + "is not of the form z f(|z|) or f(|z|)");
  }

  /** Why it may not be even (0) or odd (1). */
  public Optional<String> otherSign(int wanted) {
    return otherPhase(wanted).isEmpty()
        ? Optional.empty()
        : otherGrade(Turn.PARITY, wanted, CAUSES + "is neither odd nor even");
  }

  private Optional<String> otherGrade(Turn turn, int wanted, String causes) {
    Map<Node, Double> grades = Grading.all(turn, Node.closure(List.of(output)), Set.of());
    double grade = grades.getOrDefault(output, Turn.LOST);
    if (grade == wanted) {
      return Optional.empty();
    }
    return Optional.of(
        Double.isNaN(grade)
            ? first(layer -> grades.getOrDefault(layer.output(), 0.0).isNaN())
                + " may break that symmetry"
                + causes
            : "its output %s when its input does"
                .formatted(grade == 0 ? "does not turn" : "turns in another way"));
  }

  private String first(Predicate<Step> breaks) {
    return steps.stream()
        .filter(breaks)
        .findFirst()
        .map(step -> step.layer.toString())
        .orElse("its output");
  }
}
