package com.example;

import dev.argand.core.*;
import dev.argand.core.backend.*;
import dev.argand.core.formula.*;
import dev.argand.core.graph.*;
import dev.argand.core.plugin.*;
import dev.argand.testkit.*;
import java.util.*;
import java.util.function.*;

public final class Swish extends AbstractPlugin implements Activation {
  public Swish() {
    super("swish", "z gated by its modulus", Option.number("threshold").orElse(1.0));
  }

  @Override
  public Formula formula(ActivationContext context) {
    context.parameter("sharpness", 2); // Learned for each channel, starting at 2.
    return Formula.parse("z * sigmoid(sharpness * (abs(z) - threshold))");
  }
}
