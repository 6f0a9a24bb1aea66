package com.example;

import dev.argand.core.*;
import dev.argand.core.backend.*;
import dev.argand.core.formula.*;
import dev.argand.core.graph.*;
import dev.argand.core.plugin.*;
import dev.argand.testkit.*;
import java.util.*;
import java.util.function.*;

class SwishTest extends ActivationContract {
  SwishTest() {
    super("swish");
  }

  @Override
  protected Optional<UnaryOperator<Complex>> closedForm() {
    return Optional.of(z -> z.times(1 / (1 + Math.exp(2 - 2 * z.abs()))));
  }
}
