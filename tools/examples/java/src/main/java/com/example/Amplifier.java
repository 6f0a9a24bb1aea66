package com.example;

import dev.argand.job.DataSource;
import dev.argand.job.EvalJob;
import dev.argand.job.Networks;
import dev.argand.job.TrainJob;
import dev.argand.nn.Network;
import dev.argand.train.Predistortion;
import dev.argand.train.data.Dataset.Align;
import java.nio.file.Path;

/** Models an amplifier from the captures in a folder, and trains a predistorter for it. */
public final class Amplifier {
  void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    Network untrained = Networks.open(folder.resolve("amplifier.yaml"));
    DataSource measured = capture(folder, "train").aligning(Align.CORRECT);
    Network amplifier =
        TrainJob.of(untrained, measured, folder.resolve("amplifier.safetensors"))
            .validatingOn(capture(folder, "val"))
            .resuming()
            .reportingTo(folder.resolve("amplifier.html"))
            .run()
            .network();
    IO.println(EvalJob.of(amplifier, capture(folder, "test")).run());

    Predistortion chain = Predistortion.of(amplifier);
    Network fresh = Networks.open(folder.resolve("predistorter.yaml"));
    DataSource signal = DataSource.signal(folder + "/train_input.csv");
    Path saved = folder.resolve("predistorter.safetensors");
    Network predistorter =
        TrainJob.of(fresh, signal, saved).through(chain).resuming().run().network();
    IO.println(
        EvalJob.of(predistorter, DataSource.signal(folder + "/test_input.csv"))
            .through(chain)
            .withBandwidth(Double.parseDouble(arguments[1]))
            .reportingTo(folder.resolve("predistorter.html"))
            .run());
  }

  private static DataSource capture(Path folder, String split) {
    Path stem = folder.resolve(split);
    return DataSource.files(stem + "_input.csv", stem + "_output.csv");
  }
}
