package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Plane;
import dev.argand.plugin.vector.codegen.Emitter;
import dev.argand.plugin.vector.codegen.Emitter.Array;
import dev.argand.plugin.vector.codegen.Emitter.Int;
import dev.argand.plugin.vector.codegen.Emitter.Value;
import dev.argand.plugin.vector.codegen.RegisterTranspose;
import dev.argand.plugin.vector.codegen.Species;
import java.util.HashMap;
import java.util.Map;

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
  /** The vectors that the scratch room must hold for each spacing. */
  private enum Pattern {
    /** For each blended lane, which plain vector it is from. */
    SOURCE,
    /** For each lane in order, its blended lane. */
    GATHER,
    /** The reverse. */
    SCATTER
  }

  private static final int[] SPACINGS = {2, 4};
  private static final int PATTERN_VECTORS = 3 * SPACINGS.length;

  private record Choice(int spacing, int source) {}

  private final Emitter code;
  private final Species species;
  private final Array scratch;
  private final Map<Choice, Value> choices = new HashMap<>();

  /** For use within one loop body. */
  SpacedLanes(Emitter code, Species species, Array scratch) {
    this.code = code;
    this.species = species;
    this.scratch = scratch;
  }

  /** What a kernel expects in the scratch room, from {@link #patternsStart} on. */
  static Plane patterns(Species species) {
    int lanes = species.lanes();
    Plane patterns = Plane.zeros(species.precision(), PATTERN_VECTORS * lanes);
    for (int spacing : SPACINGS) {
      for (int lane = 0; lane < lanes && spacing <= lanes; lane++) {
        int blended = lane * spacing % lanes + lane * spacing / lanes;
        patterns.set(place(Pattern.SOURCE, spacing, lanes) + lane, lane % spacing);
        patterns.set(
            place(Pattern.GATHER, spacing, lanes) + lane,
            RegisterTranspose.index(species, blended));
        patterns.set(
            place(Pattern.SCATTER, spacing, lanes) + blended,
            RegisterTranspose.index(species, lane));
      }
    }
    return patterns;
  }

  /** Near the end of the scratch room, but before what large angles take of it. */
  static int patternsStart(Species species) {
    return WorkerMemory.SCRATCH
        - (PATTERN_VECTORS + 3) * WorkerMemory.LINE
        + WorkerMemory.firstAligned(species.precision());
  }

  @SuppressWarnings("EnumOrdinal") // The patterns lie in their own order.
  private static int place(Pattern pattern, int spacing, int lanes) {
    return (pattern.ordinal() * SPACINGS.length + (spacing == SPACINGS[0] ? 0 : 1)) * lanes;
  }

  Value load(Array array, Int address, int spacing) {
    Value blended = code.load(array, address);
    for (int source = 1; source < spacing; source++) {
      Value plain = code.load(array, start(address, source));
      code.assign(blended, code.apply(Operator.SELECT, choice(spacing, source), plain, blended));
      code.release(plain);
    }
    code.assign(blended, permuted(blended, Pattern.GATHER, spacing));
    return blended;
  }

  /** The numbers in between are written back unchanged. */
  void store(Array array, Int address, int spacing, Value value) {
    Value blended = permuted(value, Pattern.SCATTER, spacing);
    // All loads come first, since one that overlaps a recent store would have to wait for it.
    Value[] plain = new Value[spacing];
    for (int source = 0; source < spacing; source++) {
      plain[source] = code.load(array, start(address, source));
    }
    for (int source = 0; source < spacing; source++) {
      code.assign(
          plain[source],
          code.apply(Operator.SELECT, choice(spacing, source), blended, plain[source]));
      code.store(array, start(address, source), plain[source]);
      code.release(plain[source]);
    }
    code.release(blended);
  }

  private Int start(Int address, int source) {
    return address.plus(Int.of(source * (species.lanes() - 1)));
  }

  /** The condition that a blended lane is from this plain vector. */
  private Value choice(int spacing, int source) {
    return choices.computeIfAbsent(
        new Choice(spacing, source),
        _ -> code.apply(Operator.EQUAL, pattern(Pattern.SOURCE, spacing), code.constant(source)));
  }

  private Value permuted(Value value, Pattern pattern, int spacing) {
    Value indices = pattern(pattern, spacing);
    Value permuted = code.permute(value, indices);
    code.release(indices);
    return permuted;
  }

  private Value pattern(Pattern pattern, int spacing) {
    return code.load(
        scratch, Int.of(patternsStart(species) + place(pattern, spacing, species.lanes())));
  }
}
