package dev.argand.compiler.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Statement;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Three independent chains of two copies each, written one chain after another. */
class WavesTest {
  private static final Concurrency FOUR = new Concurrency(4, 4);

  private final List<Statement> chains = new ArrayList<>();
  private final List<Buffer> kept = new ArrayList<>();

  @Test
  void threadsGetTheChainsSideBySideInRoomOfTheirOwn() {
    assertThat(order(1024, FOUR)).containsExactly(0, 2, 4, 1, 3, 5);
    assertThat(addressesInBetween()).doesNotHaveDuplicates();
  }

  @Test
  void oneThreadGetsThemInTurnInTheSameRoom() {
    assertThat(order(1024, Concurrency.NONE)).containsExactly(0, 1, 2, 3, 4, 5);
    assertThat(addressesInBetween().stream().distinct()).hasSize(1);
  }

  @Test
  void chainsThatAreLongBesideABarrierTakeNoMoreMemory() {
    assertThat(order(1 << 23, FOUR)).containsExactly(0, 1, 2, 3, 4, 5);
    assertThat(addressesInBetween().stream().distinct()).hasSize(1);
  }

  private List<Integer> order(int size, Concurrency threads) {
    for (int chain = 0; chain < 3; chain++) {
      Buffer from = new Buffer(Buffer.Region.TILE, size);
      Buffer between = new Buffer(Buffer.Region.TILE, size);
      Buffer to = new Buffer(Buffer.Region.TILE, size);
      chains.addAll(List.of(copy(from, between), copy(between, to)));
      kept.addAll(List.of(from, to));
    }
    Waves waves = new Waves(List.of(List.of(), chains), threads);
    var _ = MemoryPlanner.place(waves, List.of(), kept, Precision.SINGLE);
    return waves.phases().getLast().stream().map(chains::indexOf).toList();
  }

  private List<Integer> addressesInBetween() {
    return IntStream.of(0, 2, 4)
        .mapToObj(first -> chains.get(first).writes().getFirst().address())
        .toList();
  }

  private static Loop copy(Buffer from, Buffer to) {
    return new Loop(
        Shape.of(from.size()),
        List.of(
            new Loop.Store(
                new Access(to, 0, 1), Expr.load(new Access(from, 0, 1)), Loop.Mode.SET)));
  }
}
