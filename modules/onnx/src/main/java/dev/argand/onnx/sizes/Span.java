package dev.argand.onnx.sizes;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The lengths that a file takes along one axis.
 *
 * @param remainders for each remainder after division by their count, whether it is allowed
 */
public record Span(int least, int most, List<Boolean> remainders) {
  static Span only(int length) {
    return new Span(length, length, List.of(true));
  }

  /** Whether it has just one length. */
  public boolean isFixed() {
    return least == most;
  }

  /** The distance after which the sizes within the graph repeat their pattern. */
  public int period() {
    return remainders.size();
  }

  boolean allowsRemainderOf(int length) {
    return remainders.get(length % period());
  }

  /** The first length from this one on that has an allowed remainder. */
  int from(int length) {
    return IntStream.iterate(length, next -> next + 1)
        .filter(this::allowsRemainderOf)
        .findFirst()
        .orElseThrow();
  }

  @Override
  public String toString() {
    if (isFixed()) {
      return Integer.toString(least);
    }
    List<Integer> allowed = IntStream.range(0, period()).filter(remainders::get).boxed().toList();
    int step = from(least + 1) - least;
    boolean isEven =
        IntStream.range(0, period() + step)
            .allMatch(past -> allowsRemainderOf(least + past) == (past % step == 0));
    String range = least + " to " + most;
    if (!isEven) {
      return range + ", with a remainder of " + allowed + " on division by " + period();
    }
    return step == 1 ? range : range + " in steps of " + step;
  }
}
