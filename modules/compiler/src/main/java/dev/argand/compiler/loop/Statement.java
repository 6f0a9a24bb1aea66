package dev.argand.compiler.loop;

import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;

/** One step of a lowered graph, over a space whose last axis is the sample within the tile. */
public sealed interface Statement
    permits Iteration, Loop, Product, Pack, Statement.Noise, FourierStage, Lookup, Sort, Strips {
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

  /**
   * Fills memory with uniform numbers in [0, 1).
   *
   * @param space the entries of one sample, then the samples
   * @param target where they go
   * @param stream tells independent sources apart
   */
  record Noise(Shape space, Access target, long stream) implements Statement {
    @Override
    public List<Access> reads() {
      return List.of();
    }

    @Override
    public List<Access> writes() {
      return List.of(target);
    }

    @Override
    public int cost() {
      return 64;
    }

    @Override
    public boolean sumsSamples() {
      return false;
    }

    @Override
    public Noise forSamples(int samples) {
      return new Noise(space.with(space.rank() - 1, samples), target, stream);
    }
  }
}
