package dev.argand.nn.stream;

import dev.argand.nn.internal.Bundle;
import java.util.ArrayList;
import java.util.List;

/**
 * The order of one instant's numbers in a caller's memory: signal by signal, channel by channel,
 * and I before Q. Values that hold for the whole stream have no place there.
 *
 * @param all where each number lies in a packed block
 * @param fixed the packed channels of the values that have no place
 */
public record Lanes(List<Lane> all, List<Integer> fixed) {
  /** The real (0) or imaginary (1) part of a channel. */
  public record Lane(int channel, int part) {}

  /** For a model's inputs, or its outputs. */
  public static Lanes of(Bundle values) {
    List<Lane> lanes = new ArrayList<>();
    List<Integer> fixed = new ArrayList<>();
    int channel = 0;
    for (Bundle.Slot slot : values.slots()) {
      for (int end = channel + slot.channels(); channel < end; channel++) {
        for (int part = 0; slot.isSpatial() && part < slot.domain().parts(); part++) {
          lanes.add(new Lane(channel, part));
        }
        if (!slot.isSpatial()) {
          fixed.add(channel);
        }
      }
    }
    return new Lanes(List.copyOf(lanes), List.copyOf(fixed));
  }

  /** The numbers of one instant. */
  public int width() {
    return all.size();
  }
}
