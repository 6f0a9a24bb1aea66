package com.example;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Tensor;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import java.nio.file.Path;
import java.util.Arrays;

/** Runs a saved model on one sample, given as numbers; complex ones are pairs. */
public final class Predict {
  void main(String[] args) {
    if (args.length < 2) {
      fail("usage: predict MODEL NUMBER...");
    }
    try {
      Network network = SavedModels.load(Path.of(args[0]));
      double[] numbers = Arrays.stream(args).skip(1).mapToDouble(Double::parseDouble).toArray();
      InputSpec input = network.model().input();
      Tensor sample =
          input.domain() == Domain.COMPLEX
              ? Tensor.interleaved(input.shape(), numbers)
              : Tensor.real(input.shape(), numbers);
      IO.println(Arrays.toString(network.predictor().predict(sample).toFloats()));
    } catch (ArgandException | IllegalArgumentException fault) {
      fail("error: " + fault.getMessage());
    }
  }

  private static void fail(String message) {
    System.err.println(message);
    System.exit(2);
  }
}
