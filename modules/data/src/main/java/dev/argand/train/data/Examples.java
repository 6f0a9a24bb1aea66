package dev.argand.train.data;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.Tensor;
import java.util.List;
import java.util.Objects;

/**
 * Inputs with their targets, in memory: samples, or one recording.
 *
 * @param input the inputs
 * @param target the values or class labels to predict
 * @param before in a piece of a longer recording, the first instants that are only neighbours
 * @param after likewise the last
 */
public record Examples(Data input, Data target, int before, int after) implements Dataset {
  /** Checks the margins. */
  public Examples {
    checkArgument(before >= 0 && after >= 0, "margins %s and %s", before, after);
  }

  /** Two arrays whose shapes say what they are. */
  public static Examples of(Tensor input, Tensor target) {
    return of(Data.array(input), Data.array(target));
  }

  /** Samples with the name of each one's class. */
  public static Examples labelled(Tensor input, List<String> labels) {
    return of(Data.array(input), Data.names(labels));
  }

  /** Inputs with their targets. */
  public static Examples of(Data input, Data target) {
    return new Examples(input, target, 0, 0);
  }

  /** This piece of a recording, with instants at each end that are read but not scored. */
  public Examples withMargins(int first, int last) {
    return new Examples(input, target, first, last);
  }

  @Override
  public int parts() {
    return 1;
  }

  @Override
  public Examples load(int part) {
    Objects.checkIndex(part, 1);
    return this;
  }
}
