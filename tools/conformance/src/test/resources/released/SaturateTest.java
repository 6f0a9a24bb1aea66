package com.example;

import dev.argand.core.Complex;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.testkit.ActivationContract;
import java.util.Optional;
import java.util.function.UnaryOperator;

class SaturateTest extends ActivationContract {
  SaturateTest() {
    super(LayerSpec.of("saturate").with("level", 2));
  }

  @Override
  protected Optional<UnaryOperator<Complex>> closedForm() {
    return Optional.of(z -> z.times(2 / (2 + z.abs())));
  }
}
