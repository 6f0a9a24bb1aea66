package com.example;

import dev.argand.core.*;
import dev.argand.core.backend.*;
import dev.argand.core.formula.*;
import dev.argand.core.graph.*;
import dev.argand.core.plugin.*;
import dev.argand.testkit.*;
import java.util.*;
import java.util.function.*;

public final class Echo extends AbstractPlugin implements Layer {
  private static final Option<Integer> DELAY = Option.count("delay").orElse(1);

  public Echo() {
    super("echo", "Adds a delayed copy with a learned gain", DELAY);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    if (x.shape().rank() != 2) {
      throw new ArgandException("it takes one spatial axis, but the input is " + x.shape());
    }
    int delay = context.get(DELAY);
    boolean wraps = context.periodic().getFirst();
    context.declare(wraps ? Symmetry.EQUIVARIANT : Symmetry.NONE);
    context.declare(List.of(new Reach(delay, 0, 1, 1, wraps)));
    Node gain = context.parameter("gain", x.shape().with(1, 1), x.domain(), Initializer.zeros());
    Node delayed = x.pad(1, delay, -delay, wraps);
    return Node.map("x + gain * delayed", Map.of("x", x, "gain", gain, "delayed", delayed));
  }
}
