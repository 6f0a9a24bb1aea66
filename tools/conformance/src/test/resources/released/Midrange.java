package com.example;

import dev.argand.core.*;
import dev.argand.core.backend.*;
import dev.argand.core.formula.*;
import dev.argand.core.graph.*;
import dev.argand.core.plugin.*;
import dev.argand.testkit.*;
import java.util.*;
import java.util.function.*;

public final class Midrange extends AbstractPlugin implements Pooling {
  public Midrange() {
    super("midrange", "Halfway between the smallest and the largest value");
  }

  @Override
  public Node reduce(Options options, Node values, int... axes) {
    if (values.domain() == Domain.COMPLEX) {
      throw new ArgandException("'midrange' pools real values");
    }
    return values.max(axes).minus(values.times(-1).max(axes)).times(0.5);
  }

  @Override
  public Set<Property> properties() {
    return Set.of(Property.LIPSCHITZ, Property.PERMUTATION_INVARIANT, Property.ONTO);
  }
}
