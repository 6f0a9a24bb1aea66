package dev.argand.io;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.internal.Spool;
import java.util.Collections;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DataArrayTest {
  private static DataArray counting(int... sizes) {
    return DataArray.of(Tensor.generateReal(Shape.of(sizes), index -> index));
  }

  @Test
  void aSliceOfAPermutationHoldsWhatIndexArithmeticSays() {
    Random random = new Random(1);
    for (int round = 0; round < 100; round++) {
      int[] sizes = round == 0 ? new int[] {130, 90, 170} : random.ints(3, 1, 6).toArray();
      int[] strides = {sizes[1] * sizes[2], sizes[2], 1};
      int[] axes = {0, 1, 2};
      Collections.shuffle(Ints.asList(axes), random);
      int cut = random.nextInt(3);
      int from = random.nextInt(Math.min(3, sizes[axes[cut]]));
      DataArray view = counting(sizes).permute(axes).slice(cut, from, sizes[axes[cut]]);
      Shape shape = view.shape();
      Tensor expected =
          Tensor.generateReal(
              shape,
              index ->
                  from * strides[axes[cut]]
                      + Math.floorDiv(index, shape.from(1).size()) * strides[axes[0]]
                      + Math.floorDiv(index, shape.get(2)) % shape.get(1) * strides[axes[1]]
                      + index % shape.get(2) * strides[axes[2]]);
      assertThat(view.read()).isEqualTo(expected);
    }
  }

  @Test
  void windowsAreWholeAndMayOverlap() {
    assertThat(counting(6).windows(0, 3, 2).read())
        .isEqualTo(Tensor.real(Shape.of(2, 3), 0, 1, 2, 2, 3, 4));
  }

  @Test
  void aSpoolJoinsBlocksOnDisk() {
    DataArray whole = counting(100_000, 3);
    Spool spool = new Spool();
    whole.blocks(100_000).forEach(spool::add);
    assertThat(spool.finish().read()).isEqualTo(whole.read());
  }
}
