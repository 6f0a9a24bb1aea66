package dev.argand.compiler.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.core.Shape;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FootprintTest {
  private final Buffer buffer = new Buffer(Buffer.Region.TILE, 1 << 14);

  @Test
  void loopsThatAreCalledIndependentShareNoPlace() {
    SplittableRandom random = new SplittableRandom(1);
    int interleaved = 0;
    for (int trial = 0; trial < 5000; trial++) {
      Loop one = randomClear(random);
      Loop other = randomClear(random);
      if (!new Footprint(one).dependsOn(new Footprint(other))) {
        BitSet places = places(one);
        BitSet others = places(other);
        assertThat(places.intersects(others))
            .as("%s and %s", one.writes(), other.writes())
            .isFalse();
        boolean hullsMeet =
            places.nextSetBit(0) < others.length() && others.nextSetBit(0) < places.length();
        interleaved += hullsMeet ? 1 : 0;
      }
    }
    assertThat(interleaved).isGreaterThan(50);
  }

  @Test
  void alternateRowsOfEachChannelAreIndependent() {
    Shape space = Shape.of(4, 3, 16);
    Footprint even = new Footprint(clear(space, new Access(buffer, 0, 112, 32, 1)));
    assertThat(even.dependsOn(new Footprint(clear(space, new Access(buffer, 16, 112, 32, 1)))))
        .isFalse();
    assertThat(even.dependsOn(new Footprint(clear(space, new Access(buffer, 17, 112, 32, 1)))))
        .isTrue();
  }

  @Test
  void aShortRowMayWriteBackItsNeighboursAndTheNextBuffer() {
    Buffer next = new Buffer(Buffer.Region.TILE, 16);
    buffer.placeAt(0);
    next.placeAt(buffer.size());
    Footprint neighbour = new Footprint(clear(Shape.of(16), new Access(buffer, 32, 1)));
    Footprint ofNext = new Footprint(clear(Shape.of(16), new Access(next, 0, 1)));
    for (int length : new int[] {5, 16}) {
      Footprint row = new Footprint(clear(Shape.of(length), new Access(buffer, 16, 1)));
      assertThat(List.of(row.collidesWith(neighbour), row.collidesWith(ofNext)))
          .containsOnly(length < 16);
    }
  }

  private Loop randomClear(SplittableRandom random) {
    int[] strides = {32, -32, 48, 64, 96, 128, 272, -272, 512};
    return clear(
        Shape.of(random.nextInt(1, 5), random.nextInt(1, 4), random.nextInt(16, 19)),
        new Access(
            buffer,
            4096 + random.nextInt(200),
            strides[random.nextInt(strides.length)],
            strides[random.nextInt(strides.length)],
            1));
  }

  private static Loop clear(Shape space, Access target) {
    return new Loop(space, List.of(new Loop.Store(target, Expr.ZERO, Loop.Mode.SET)));
  }

  private static BitSet places(Loop loop) {
    BitSet places = new BitSet();
    IntStream.of(Axes.of(loop.space(), loop.writes()).offsets(0))
        .forEach(offset -> places.set(loop.writes().getFirst().offset() + offset));
    return places;
  }
}
