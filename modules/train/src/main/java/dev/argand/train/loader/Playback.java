package dev.argand.train.loader;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.nn.Predictor;
import dev.argand.train.data.Reading;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs data through a chain of networks as {@code predict} would, and hands on what is scored. */
public final class Playback {
  /**
   * Samples, or a piece of a recording, with their predictions.
   *
   * @param continues whether the next piece goes on with the same recording or segment
   */
  public record Played(Tensor input, Tensor prediction, Tensor target, boolean continues) {}

  private final List<Predictor> chain;
  private final OptionalInt segment;
  private final Consumer<Played> sink;

  /** With a segment, each so many instants of a recording run alone. */
  public Playback(List<Predictor> chain, OptionalInt segment, Consumer<Played> sink) {
    if (segment.orElse(1) < 1) {
      throw new ArgandException("a segment has at least 1 instant, not " + segment.getAsInt());
    }
    this.chain = chain;
    this.segment = segment;
    this.sink = sink;
  }

  /** Plays all parts, and says in one line how they were read. */
  public String play(List<Block> parts) {
    Block rest = null;
    Reading example = null;
    long count = 0;
    for (Block block : parts) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("scoring was interrupted");
      }
      if (block.count() == 0) {
        continue;
      }
      ExampleReader.checkFinite(block);
      example = new Reading(block.input(), block.recording());
      count += block.count();
      if (segment.isPresent()) {
        rest = segments(rest, block, segment.getAsInt());
      } else if (block.recording()) {
        Block own = block.cut(block.from(), block.to());
        Tensor prediction = predict(block.input()).slice(2, block.from(), block.to());
        sink.accept(new Played(own.input(), prediction, own.target(), block.continues()));
      } else {
        alone(block);
      }
    }
    if (example == null) {
      throw new ArgandException("there is nothing in the data");
    }
    if (rest != null) {
      alone(rest);
    }
    boolean isCut = segment.isPresent() && segment.getAsInt() < count;
    return example.description(count) + (isCut ? ", in segments of " + segment.getAsInt() : "");
  }

  private void alone(Block block) {
    sink.accept(new Played(block.input(), predict(block.input()), block.target(), false));
  }

  private Tensor predict(Tensor input) {
    Tensor values = input;
    for (Predictor predictor : chain) {
      values = predictor.requireFinite(predictor.predict(values));
    }
    return values;
  }

  /** Plays whole segments, and gives what must wait for the recording's next piece. */
  private @Nullable Block segments(@Nullable Block rest, Block block, int size) {
    if (!block.recording()) {
      throw new ArgandException("segments are cut from a recording, but the data are samples");
    }
    Block all = block.cut(block.from(), block.to());
    if (rest != null) {
      all =
          new Block(
              Tensor.concat(2, List.of(rest.input(), all.input())),
              Tensor.concat(2, List.of(rest.target(), all.target())),
              true,
              0,
              rest.count() + all.count());
    }
    for (int first = 0, end; first < all.count(); first = end) {
      end = first + Math.min(size, all.count() - first);
      Block piece = all.cut(first, end);
      if (piece.count() < size && block.continues()) {
        return piece;
      }
      alone(piece);
    }
    return null;
  }
}
