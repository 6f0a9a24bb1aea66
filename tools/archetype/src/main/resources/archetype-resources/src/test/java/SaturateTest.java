package ${package};

import dev.argand.core.Complex;
import dev.argand.testkit.ActivationContract;
import java.util.Optional;
import java.util.function.UnaryOperator;

class SaturateTest extends ActivationContract {
  SaturateTest() {
    super(Saturate.saturate().level(2));
  }

  @Override
  protected Optional<UnaryOperator<Complex>> closedForm() {
    return Optional.of(z -> z.times(2 / (2 + z.abs())));
  }
}
