package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Network;
import dev.argand.nn.Shifts;
import dev.argand.nn.SignalStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds a network to what its layers say about shifts and about the positions that they read. */
final class SpatialChecks {
  private static final int LONG_BLOCK = 17;

  private SpatialChecks() {}

  static void symmetry(Specimen specimen) {
    Symmetry claim = specimen.network().symmetry();
    int rank = specimen.network().reach().size();
    Tensor output = specimen.predict(specimen.input());
    for (int axis = 0; axis < rank && claim != Symmetry.NONE; axis++) {
      int[] by = new int[rank];
      // Every shift is made of these.
      by[axis] = 1;
      Tensor actual = specimen.predict(Shifts.shift(specimen.input(), by));
      String what = "%s, but after a shift along spatial axis %s".formatted(claim, axis);
      if (claim == Symmetry.UP_TO_SHIFT) {
        for (int sample = 0; sample < output.shape().get(0); sample++) {
          Tensor found = actual.slice(0, sample, sample + 1);
          assertTrue(
              shifts(output.slice(0, sample, sample + 1), rank)
                  .anyMatch(shifted -> Tensors.isClose(shifted, found, NetworkChecks.DOUBLE)),
              what + " the output is no shift of what it was");
        }
      } else {
        Tensor expected = claim == Symmetry.INVARIANT ? output : Shifts.shift(output, by);
        Tensors.assertClose(expected, actual, NetworkChecks.DOUBLE, what);
      }
    }
  }

  /** Every shift of the last {@code rank} axes. */
  private static Stream<Tensor> shifts(Tensor tensor, int rank) {
    if (rank == 0) {
      return Stream.of(tensor);
    }
    return IntStream.range(0, tensor.shape().get(tensor.shape().rank() - rank))
        .mapToObj(amount -> {
          int[] by = new int[rank];
          by[0] = amount;
          return Shifts.shift(tensor, by);
        })
        .flatMap(shifted -> shifts(shifted, rank - 1));
  }

  static void reach(Specimen specimen) {
    List<Reach> claims = specimen.network().reach();
    Tensor sample = specimen.input().slice(0, 0, 1);
    Tensor before = specimen.predict(sample);
    for (int spatial = 0; spatial < claims.size(); spatial++) {
      Reach claim = claims.get(spatial);
      if (claim.before() == Reach.UNBOUNDED && claim.after() == Reach.UNBOUNDED) {
        continue;
      }
      int axis = spatial + 2;
      int size = sample.shape().get(axis);
      for (int changed = 0; changed < size; changed++) {
        Tensor after = specimen.predict(disturbed(sample, axis, changed));
        for (int index = 0; index < before.size(); index++) {
          int output = position(before.shape(), axis, index);
          if (!mayRead(claim, output, changed, size)) {
            assertTrue(
                Tensors.isWithin(before.get(index), after.get(index), NetworkChecks.DOUBLE),
                "output %s reads input %s along spatial axis %s, outside %s"
                    .formatted(output, changed, spatial, claim));
          }
        }
      }
    }
  }

  /** A recurrence must leave, after each block of a stream, the state that the next one needs. */
  static void blocks(Specimen specimen) {
    Network network = specimen.network();
    boolean streams =
        !network.trace().recurrent().isEmpty()
            && network.reach().getFirst().after() != Reach.UNBOUNDED
            && !network.reach().getFirst().wraps();
    if (!streams) {
      return;
    }
    // A stream cuts short blocks into single instants, which cannot tell the last state from an
    // earlier one. So the sample is repeated until it fills two long blocks.
    int block = LONG_BLOCK * network.reach().getFirst().period();
    Tensor once = specimen.input().slice(0, 0, 1);
    Tensor sample =
        Tensor.concat(2, Collections.nCopies(Math.ceilDiv(2 * block, once.shape().get(2)), once));
    Tensor signal = sample.reshape(sample.shape().from(1));
    int length = signal.shape().get(1);
    SignalStream stream = specimen.predictor().stream();
    List<Tensor> pieces = new ArrayList<>();
    for (int from = 0; from < length; from += block) {
      pieces.add(stream.push(signal.slice(1, from, Math.min(length, from + block))));
    }
    pieces.add(stream.finish());
    Tensor whole = specimen.predict(sample);
    Tensors.assertClose(
        whole,
        Tensor.concat(1, pieces).reshape(whole.shape()),
        NetworkChecks.DOUBLE,
        "the output in blocks of " + block + ", which carry() must join up,");
  }

  private static Tensor disturbed(Tensor sample, int axis, int at) {
    return Tensors.of(
        sample.shape(),
        sample.domain(),
        index ->
            position(sample.shape(), axis, index) == at
                ? sample.get(index).times(new Complex(-2, 1))
                : sample.get(index));
  }

  private static int position(Shape shape, int axis, int index) {
    return index / shape.from(axis + 1).size() % shape.get(axis);
  }

  private static boolean mayRead(Reach reach, int output, int input, int size) {
    double position = (double) output * reach.period() / reach.outputs();
    long first = (long) Math.ceil(position - reach.before());
    long distance = reach.wraps() ? Math.floorMod(input - first, size) : input - first;
    return distance >= 0 && first + distance <= position + reach.after();
  }
}
