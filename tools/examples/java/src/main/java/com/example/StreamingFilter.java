package com.example;

import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.Layers.conv;
import static dev.argand.train.Train.epochs;
import static dev.argand.train.Train.lbfgs;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.SignalStream;
import dev.argand.train.Trainer;
import java.util.Random;

/** Learns to cancel an echo, then filters a signal as it arrives. */
public final class StreamingFilter {
  private static final int BLOCK = 100;
  private static final Complex ECHO = Complex.polar(0.4, 1);
  private static final Random RANDOM = new Random(1);

  void main() {
    Model model =
        Model.of(complex(1, 64), conv(1, 8).causal())
            .withTrain(lbfgs(), epochs(30));
    Tensor pilot = symbols(2048);
    Network filter = Trainer.of(Network.of(model)).fit(withEcho(pilot), pilot);

    Tensor sent = symbols(10 * BLOCK);
    Tensor received = withEcho(sent);
    SignalStream stream = filter.predictor().stream();
    double worst = 0;
    for (int start = 0; start < sent.size(); start += BLOCK) {
      Tensor clean = stream.push(received.slice(0, start, start + BLOCK));
      for (int at = 0; at < BLOCK; at++) {
        worst = Math.max(worst, clean.get(at).minus(sent.get(start + at)).abs());
      }
    }
    IO.println("latency " + stream.latency());
    IO.println("error " + worst);
  }

  private static Tensor symbols(int count) {
    return Tensor.generateComplex(
        Shape.of(count), _ -> Complex.polar(1, Math.PI / 2 * RANDOM.nextInt(4)));
  }

  private static Tensor withEcho(Tensor signal) {
    return Tensor.generateComplex(
        signal.shape(),
        at -> at == 0 ? signal.get(0) : signal.get(at).plus(signal.get(at - 1).times(ECHO)));
  }
}
