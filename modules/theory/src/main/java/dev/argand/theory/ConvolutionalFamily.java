package dev.argand.theory;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.ModelVerdict.Answer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/**
 * A model read as convolutional blocks that may be repeated. It is universal if one kind of block
 * is one of the paper's, and all the others can step aside.
 */
final class ConvolutionalFamily {
  private static final int LEAST_ENTRIES = 3;

  /** Why the theorems do not apply. */
  private static final class Outside extends Exception {
    private static final long serialVersionUID = 1L;

    Outside(String reason) {
      super(reason, null, false, false);
    }
  }

  /** A convolution with a bias, and the activation that follows it. */
  private record Stage(TracedLayer conv, Hidden activation) {
    int channels() {
      return conv.output().shape().get(0);
    }
  }

  private final Layout layout;
  private final List<String> families = new ArrayList<>();
  private String nearMiss =
      "No block mixes neighbours along every axis and then applies an activation.";

  private ConvolutionalFamily(Layout layout) {
    this.layout = layout;
  }

  static Finding verdict(Layout layout) {
    try {
      return new ConvolutionalFamily(layout).prove();
    } catch (Outside reason) {
      return Finding.unknown(String.valueOf(reason.getMessage()));
    }
  }

  private static void require(boolean condition, String otherwise) throws Outside {
    if (!condition) {
      throw new Outside(otherwise);
    }
  }

  private Finding prove() throws Outside {
    Node input = layout.trace().input();
    List<TracedLayer> body = layout.beforePooling();
    boolean pooled = body.size() < layout.layers().size();
    require(
        layout.trace().steps().stream().allMatch(layer -> layer.output().domain() == Domain.REAL)
            && input.domain() == Domain.REAL,
        "Complex convolutional networks lie outside both papers, and no obstruction was found.");
    require(
        layout.trace().symmetry() == (pooled ? Symmetry.INVARIANT : Symmetry.EQUIVARIANT),
        "The theorems are about models that commute with circular shifts, which this one need not do.");
    require(
        input.shape().get(0) == 1
            && !body.isEmpty()
            && body.getLast().output().shape().get(0) == 1
            && layout.trace().output().shape().get(0) == 1,
        "The theorems are about fields with one channel, at the input and after the last convolution.");
    require(layout.space().size() >= LEAST_ENTRIES, "The theorems need at least 3 entries.");
    if (pooled) {
      require(
          layout
              .pooling()
              .filter(properties ->
                  properties.containsAll(
                      EnumSet.of(
                          Pooling.Property.LIPSCHITZ,
                          Pooling.Property.PERMUTATION_INVARIANT,
                          Pooling.Property.ONTO)))
              .isPresent(),
          "Proposition 2.1 needs a pooling that is Lipschitz, permutation-invariant and onto.");
      require(
          layout.layers().stream().skip(body.size() + 1L).allMatch(layer -> layer.is(Trait.DENSE)),
          "The theorems are about models that end with the pooling.");
    }
    for (Stage stage : stages(body, true)) {
      require(
          stage.channels() > 1,
          "With one plain channel and a bias after it, the paper's proof does not decide (Section 4.2).");
      if (mixes(stage) && stage.activation.onReals().plain() == Answer.YES) {
        families.add(
            "CNN: plain layers with 2 or more channels, a kernel of 2 or more and ReLU (Theorems 2.1 and 2.2)");
      } else if (mixes(stage)) {
        nearMiss =
            "Plain convolutional networks are proved universal for ReLU only, not for "
                + stage.activation
                + ".";
      }
    }
    require(!families.isEmpty(), nearMiss);
    return Finding.yes(
        "The family holds " + (pooled ? "" : "eq") + families.getFirst() + ".",
        "As its blocks are repeated it approximates every continuous shift-"
            + (pooled ? "invariant function" : "equivariant mapping")
            + " on compact sets, in the mean (L^p for finite p).");
  }

  /** The stages of a chain in which a convolution precedes and follows each activation. */
  private List<Stage> stages(List<TracedLayer> layers, boolean mayHoldBlocks) throws Outside {
    List<Stage> stages = new ArrayList<>();
    for (int index = 0; index < layers.size(); index++) {
      TracedLayer layer = layers.get(index);
      Optional<Hidden> activation = Hidden.of(layer);
      if (activation.isPresent()) {
        require(
            isConv(layers, index - 1) && isConv(layers, index + 1),
            "The theorems need a convolution before and after " + layer + ".");
        require(
            Layout.hasBias(layers.get(index - 1)),
            "The theorems need a bias before " + layer + ".");
        RealVerdict verdict = activation.get().onReals();
        require(
            verdict.residual() == Answer.YES,
            "The activation is " + activation.get() + ". " + verdict.reasons().getFirst());
        stages.add(new Stage(layers.get(index - 1), activation.get()));
      } else if (mayHoldBlocks && (layer.is(Trait.RESIDUAL) || layer.is(Trait.FLOW))) {
        readBlock(layer);
      } else {
        require(
            isConv(layers, index),
            "The theorems do not cover " + layer + ", and no obstruction was found.");
        require(
            geometry(layer).groups() == 1 && holdsOwnPosition(layer),
            "The theorems do not cover the groups or dilation of " + layer + ".");
      }
    }
    return stages;
  }

  private void readBlock(TracedLayer block) throws Outside {
    List<TracedLayer> branch = Layout.plain(block.inner().getFirst());
    require(
        isConv(branch, branch.size() - 1),
        "The theorems need the branch of " + block + " to end with a convolution.");
    if (stages(branch, false).stream().anyMatch(this::mixes) && Layout.moves(block)) {
      families.add(
          (block.is(Trait.FLOW) ? "CODE: flows" : "resCNN: residual blocks")
              + " with a kernel of 2 or more and an activation whose span holds a well function (Theorems 2.2 and 2.3)");
    }
  }

  private static boolean isConv(List<TracedLayer> layers, int index) {
    return index >= 0 && index < layers.size() && layers.get(index).is(Trait.CONVOLUTION);
  }

  private static Node convolution(TracedLayer conv) {
    return conv.output().primitive() instanceof Primitive.Convolve
        ? conv.output()
        : conv.output().inputs().getFirst();
  }

  private static Convolution geometry(TracedLayer conv) {
    return ((Primitive.Convolve) convolution(conv).primitive()).geometry();
  }

  private static boolean holdsOwnPosition(TracedLayer conv) {
    return geometry(conv).axes().stream().allMatch(axis -> axis.before() % axis.dilation() == 0);
  }

  private boolean mixes(Stage stage) {
    Shape kernel = convolution(stage.conv).inputs().getLast().shape().from(2);
    for (int axis = 0; axis < kernel.rank(); axis++) {
      if (layout.space().get(axis) > 1
          && (kernel.get(axis) == 1 || geometry(stage.conv).axes().get(axis).dilation() > 1)) {
        return false;
      }
    }
    return true;
  }
}
