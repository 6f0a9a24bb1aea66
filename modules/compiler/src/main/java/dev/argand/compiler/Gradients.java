package dev.argand.compiler;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import java.util.List;

/**
 * Reverse-mode differentiation of graphs. The gradient of a real loss L at a complex value w is
 * ∂L/∂Re w + i ∂L/∂Im w, as in PyTorch. Gradients are nodes, and can be differentiated in turn.
 */
public final class Gradients {
  /** What one sample's forward pass may keep. It is fixed, so that every machine gets one graph. */
  private static final long STORED_NUMBERS = 1 << 24;

  private Gradients() {}

  /** The gradients of a real scalar, summed over the batch if it is batched, at any nodes. */
  public static List<Node> of(Node loss, List<Node> variables) {
    checkArgument(
        loss.domain() == Domain.REAL && loss.shape().size() == 1, "%s is not a real scalar", loss);
    return pullback(loss, Node.constant(1).reshape(loss.shape()), variables);
  }

  /** The gradients at {@code variables}, given the gradient at {@code output}. */
  public static List<Node> pullback(Node output, Node cotangent, List<Node> variables) {
    return pullback(output, cotangent, variables, STORED_NUMBERS);
  }

  /**
   * As {@link #pullback(Node, Node, List)}. If one sample's forward pass holds more than {@code
   * storedNumbers} real numbers, it is kept only at checkpoints and recomputed between them.
   */
  public static List<Node> pullback(
      Node output, Node cotangent, List<Node> variables, long storedNumbers) {
    checkArgument(
        cotangent.shape().equals(output.shape()), "%s does not fit %s", cotangent, output);
    return ReverseSweep.run(output, cotangent, variables, storedNumbers);
  }
}
