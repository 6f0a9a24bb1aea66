package dev.argand.train.scoring;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.train.graph.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;

/**
 * The metrics that are given unasked: for each output, those of the field that its form suggests.
 */
public final class UsualMetrics {
  /** More channels than those of surround sound are features, such as the bins of a spectrogram. */
  private static final int MOST_AUDIO_CHANNELS = 8;

  /** The grid of a field seldom has more points, and a clip of sound seldom has so few. */
  private static final int LONGEST_FIELD = 1024;

  private UsualMetrics() {}

  /**
   * Their names, each with its output first if the loss goes by names.
   *
   * @param isRecorded whether the data are recordings, rather than samples
   */
  public static List<String> of(Problem problem, boolean isRecorded, OptionalInt segment) {
    boolean hasBlocks = segment.isPresent() || !isRecorded;
    List<String> names = new ArrayList<>();
    boolean isPeriodic =
        problem.network().model().inputs().values().stream()
            .anyMatch(input -> input.periodic().contains(true));
    problem
        .settingsByOutput()
        .forEach((name, settings) -> {
          Node output = Objects.requireNonNull(problem.network().trace().outputs().get(name));
          Loss loss = settings.loss().plugin();
          List<String> own =
              loss.target() == Loss.Target.VALUES
                  ? ofValues(output, loss, !isPeriodic && runsInTime(output, isRecorded))
                  : ofLabels(output, loss, hasBlocks);
          own.forEach(metric ->
              names.add(problem.settings().weighted().isPresent() ? name + "." + metric : metric));
        });
    return names;
  }

  private static boolean runsInTime(Node output, boolean isRecorded) {
    return output.shape().rank() == 2 && (isRecorded || output.shape().get(1) > LONGEST_FIELD);
  }

  private static List<String> ofValues(Node output, Loss loss, boolean isSignal) {
    List<String> names = new ArrayList<>(List.of("nmse-db", "relative-l2"));
    int spatialAxes = output.shape().rank() - 1;
    if (output.domain() == Domain.COMPLEX && spatialAxes <= 1) {
      names.add("evm-db");
    }
    boolean isAudio =
        output.domain() == Domain.REAL && isSignal && output.shape().get(0) <= MOST_AUDIO_CHANNELS;
    if (isAudio || (loss.name().equals("si-snr") && spatialAxes > 0)) {
      names.add("si-snr-db");
    }
    return names;
  }

  private static List<String> ofLabels(Node output, Loss loss, boolean hasBlocks) {
    boolean areBits =
        loss.target() == Loss.Target.BINARY
            && output.shape().size() > 1
            && output.shape().rank() <= 2;
    return !areBits
        ? List.of("accuracy")
        : hasBlocks ? List.of("accuracy", "ber", "bler") : List.of("accuracy", "ber");
  }
}
