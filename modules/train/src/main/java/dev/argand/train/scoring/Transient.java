package dev.argand.train.scoring;

import dev.argand.core.Tensor;
import dev.argand.train.loader.Playback.Played;
import java.util.Optional;

/** Drops the first outputs of each sample, recording or segment, whatever pieces it comes in. */
final class Transient {
  private final int length;
  private final boolean cutsInput;
  private int dropped;

  /** Inputs of unlike shapes have no common axis to cut, and so stay whole. */
  Transient(int length, boolean cutsInput) {
    this.length = length;
    this.cutsInput = cutsInput;
  }

  /** What counts of the next piece. */
  Optional<Played> rest(Played played) {
    if (length == 0) {
      return Optional.of(played);
    }
    int outputs = played.target().shape().get(2);
    int drop = Math.min(length - dropped, outputs);
    dropped = played.continues() ? dropped + drop : 0;
    if (drop == outputs) {
      return Optional.empty();
    }
    Tensor input = played.input();
    Played rest =
        new Played(
            cutsInput ? from(input, (int) ((long) drop * input.shape().get(2) / outputs)) : input,
            from(played.prediction(), drop),
            from(played.target(), drop),
            false,
            false);
    // The gap before the next segment is a seam that no window of a spectrum may cross.
    return Optional.of(rest.continuing(played.continues()));
  }

  private static Tensor from(Tensor signals, int first) {
    return signals.slice(2, first, signals.shape().get(2));
  }
}
