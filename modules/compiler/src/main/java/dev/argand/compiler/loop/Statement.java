package dev.argand.compiler.loop;

import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;

/** One step of a lowered graph, over a space whose last axis is the sample within the tile. */
public sealed interface Statement
    permits Iteration, Loop, Product, Pack, Noise, FourierStage, Lookup, Sort, Strips {
  /** The sizes of the axes that it runs over. */
  Shape space();

  /** The memory that it reads. */
  List<Access> reads();

  /** The memory that it writes or adds to. */
  List<Access> writes();

  /** The memory that it reads, then that which it writes. */
  default List<Access> accesses() {
    List<Access> all = new ArrayList<>(reads());
    all.addAll(writes());
    return all;
  }

  /** Roughly how many operations it takes at each point. */
  int cost();

  /** Roughly how many operations it takes in all. */
  default double work() {
    return cost() * space().entries();
  }

  /** Whether it sums over the samples of a tile, so that spare lanes must be left out. */
  boolean sumsSamples();

  /** This statement on the first samples of a tile alone. */
  Statement forSamples(int samples);
}
