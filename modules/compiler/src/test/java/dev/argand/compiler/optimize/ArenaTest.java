package dev.argand.compiler.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.loop.Buffer;
import dev.argand.core.Precision;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ArenaTest {
  private final Arena arena = new Arena(Precision.SINGLE, 0);

  @Test
  void liveBuffersNeverOverlapAndLittleRoomIsLost() {
    SplittableRandom random = new SplittableRandom(1);
    List<Buffer> live = new ArrayList<>();
    BitSet taken = new BitSet();
    int peak = 0;
    for (int step = 0; step < 2000; step++) {
      Buffer buffer = placed(random.nextInt(1, 5000));
      int end = buffer.address() + buffer.size();
      assertThat(taken.get(buffer.address(), end).isEmpty()).isTrue();
      assertThat(end).isLessThan(arena.size());
      taken.set(buffer.address(), end);
      live.add(buffer);
      peak = Math.max(peak, taken.cardinality());
      while (live.size() > random.nextInt(10, 40)) {
        Buffer dead = live.remove(random.nextInt(live.size()));
        arena.release(dead);
        taken.clear(dead.address(), dead.address() + dead.size());
      }
    }
    assertThat(arena.size()).isLessThan(3 * peak / 2);
  }

  @Test
  void neighbouringHolesServeOneLargeBuffer() {
    List<Buffer> small = List.of(placed(1000), placed(1000), placed(1000), placed(1));
    int size = arena.size();
    List.of(0, 2, 1).forEach(index -> arena.release(small.get(index)));
    assertThat(placed(3000).address()).isEqualTo(small.getFirst().address());
    assertThat(arena.size()).isEqualTo(size);
  }

  private Buffer placed(int size) {
    Buffer buffer = new Buffer(Buffer.Region.TILE, size);
    arena.place(buffer);
    return buffer;
  }
}
