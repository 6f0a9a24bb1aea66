package dev.argand.compiler.loop;

import dev.argand.core.Shape;
import java.util.List;

/**
 * Fills memory with uniform numbers in [0, 1).
 *
 * @param space the entries of one sample, then the samples
 * @param target where they go
 * @param stream tells independent sources apart
 */
public record Noise(Shape space, Access target, long stream) implements Statement {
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
