package dev.argand.theory.probe;

import dev.argand.core.Domain;
import dev.argand.core.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Positions drawn from the data, each with its target and the inputs around it.
 *
 * <p>Each channel is one flat array of padded tiles, so an offset is the same step from every row.
 * The target's channels follow the input's. Each input channel has unit power, and so has the
 * target as a whole.
 */
public final class Rows {
  /** Few enough that the values of all terms stay in cache. */
  static final int BLOCK = 128;

  /** Some rows that are computed together. */
  static final class Batch {
    /** The index of the first among the fitted, or the held-out, rows. */
    final int first;

    /** Where each lies in the channels' arrays. */
    final int[] centres;

    Batch(int first, int[] centres) {
      this.first = first;
      this.centres = centres;
    }
  }

  /** The rows that are fitted, or those that are held out. */
  static final class Part {
    final int count;
    final List<Batch> batches = new ArrayList<>();

    /** For each row, a number for its position in its sample. */
    final int[] places;

    Part(int[] centres, int[] places) {
      this.count = centres.length;
      this.places = places;
      for (int first = 0; first < count; first += BLOCK) {
        batches.add(
            new Batch(first, Arrays.copyOfRange(centres, first, Math.min(count, first + BLOCK))));
      }
    }
  }

  /**
   * What lies around each row.
   *
   * @param area the offsets that can be read
   * @param steps by axis, how far the next position is in a channel's array
   * @param periods by axis, the length after which the data wrap around, or 0
   */
  record Geometry(Window area, List<Integer> steps, List<Integer> periods) {}

  final Geometry geometry;
  final Domain inputDomain;
  final Domain targetDomain;
  final int inputs;
  final int outputs;
  final List<Column> channels;
  final Part fitted;
  final Part heldOut;

  Rows(
      Geometry geometry,
      Tensor input,
      Tensor target,
      List<Column> channels,
      Part fitted,
      Part heldOut) {
    this.geometry = geometry;
    this.inputDomain = input.domain();
    this.targetDomain = target.domain();
    this.inputs = input.shape().get(1);
    this.outputs = target.shape().get(1);
    this.channels = channels;
    this.fitted = fitted;
    this.heldOut = heldOut;
  }

  /** How many there are. */
  public int count() {
    return fitted.count + heldOut.count;
  }

  /** Whether there are so many, and a fair share of them is held out. */
  public boolean suffice(int least) {
    return count() >= least && heldOut.count >= least / 5;
  }

  /** Whether the target is zero at all of them. */
  public boolean hasNoTarget() {
    return channels.subList(inputs, inputs + outputs).stream().allMatch(each -> each.peak() == 0);
  }

  int rank() {
    return geometry.steps.size();
  }
}
