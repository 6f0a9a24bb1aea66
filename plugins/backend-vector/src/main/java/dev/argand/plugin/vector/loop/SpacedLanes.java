package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Operator;
import dev.argand.plugin.vector.codegen.Emitter;
import dev.argand.plugin.vector.codegen.Emitter.Array;
import dev.argand.plugin.vector.codegen.Emitter.Int;
import dev.argand.plugin.vector.codegen.Emitter.Value;
import dev.argand.plugin.vector.codegen.Species;

/**
 * Loads and stores vectors whose numbers lie 2 or 4 apart, as a stride or a pooling has them when
 * positions fill the lanes.
 *
 * <p>Such a vector is spread over that many plain ones. If each of those starts at the last number
 * of the one before, no two wanted numbers share a lane. With eight lanes and a spacing of 2:
 *
 * <pre>
 * first     0  ·  2  ·  4  ·  6  ·
 * second    ·  8  · 10  · 12  · 14
 * blended   0  8  2 10  4 12  6 14     and one permutation puts them in order
 * </pre>
 */
final class SpacedLanes {
  private final Emitter code;
  private final int lanes;

  SpacedLanes(Emitter code, Species species) {
    this.code = code;
    lanes = species.lanes();
  }

  Value load(Array array, Int address, int spacing) {
    Value blended = code.load(array, address);
    for (int source = 1; source < spacing; source++) {
      Value plain = code.load(array, start(address, source));
      code.assign(blended, blend(spacing, source, plain, blended));
      code.release(plain);
    }
    code.assign(
        blended, code.permute(blended, lane -> lane * spacing % lanes + lane * spacing / lanes));
    return blended;
  }

  /** The numbers in between are written back unchanged. */
  void store(Array array, Int address, int spacing, Value value) {
    Value blended =
        code.permute(value, lane -> lane % spacing * (lanes / spacing) + lane / spacing);
    // All loads come first, since one that overlaps a recent store would have to wait for it.
    Value[] plain = new Value[spacing];
    for (int source = 0; source < spacing; source++) {
      plain[source] = code.load(array, start(address, source));
    }
    for (int source = 0; source < spacing; source++) {
      code.assign(plain[source], blend(spacing, source, blended, plain[source]));
      code.store(array, start(address, source), plain[source]);
      code.release(plain[source]);
    }
    code.release(blended);
  }

  private Int start(Int address, int source) {
    return address.plus(Int.of(source * (lanes - 1)));
  }

  /** Takes one value in the lanes that belong to this plain vector, and the other elsewhere. */
  private Value blend(int spacing, int source, Value inItsLanes, Value elsewhere) {
    Value itsLanes = code.lanesWhere(lane -> lane % spacing == source);
    Value blended = code.apply(Operator.SELECT, itsLanes, inItsLanes, elsewhere);
    code.release(itsLanes);
    return blended;
  }
}
