package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Options;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.data.Reading;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Scores a network on data. A recording is treated whole. Immutable. */
public final class Evaluator {
  private final Predictor predictor;
  private final int segment;
  private final OptionalDouble bandwidth;

  private Evaluator(Predictor predictor, int segment, OptionalDouble bandwidth) {
    this.predictor = predictor;
    this.segment = segment;
    this.bandwidth = bandwidth;
  }

  /** An evaluator with the default way to run. */
  public static Evaluator of(Network network) {
    return of(network.predictor());
  }

  /** An evaluator of this predictor's network. */
  public static Evaluator of(Predictor predictor) {
    return new Evaluator(predictor, 0, OptionalDouble.empty());
  }

  /**
   * This evaluator running each so many instants of a recording alone, and averaging their dB. A
   * shorter last segment counts by its length.
   */
  public Evaluator inSegmentsOf(int instants) {
    if (instants < 1) {
      throw new ArgandException("a segment has at least 1 instant, not " + instants);
    }
    return new Evaluator(predictor, instants, bandwidth);
  }

  /** This evaluator also measuring the ACPR of a channel this fraction of the sample rate wide. */
  public Evaluator withBandwidth(double fraction) {
    return new Evaluator(predictor, segment, OptionalDouble.of(fraction));
  }

  /** Scores two arrays whose shapes say what they are. */
  public Evaluation evaluate(Tensor input, Tensor target) {
    return evaluate(Examples.of(input, target));
  }

  /** Scores a data set, one part at a time. */
  public Evaluation evaluate(Dataset data) {
    Network network = predictor.network();
    Options options = Settings.of(network.model()).options();
    ExampleReader reader = new ExampleReader(network, options, data);
    Scores scores = new Scores(predictor, new Loss(options), reader.classes(), bandwidth);
    Block rest = null;
    Reading example = null;
    long count = 0;
    for (int part = 0; part < data.parts(); part++) {
      Block block = ExampleReader.checkFinite(reader.read(data.load(part)));
      example = new Reading(block.input(), block.recording());
      count += block.count();
      if (segment > 0) {
        rest = segments(rest, block, scores);
      } else if (block.recording()) {
        Tensor prediction = predictor.predict(block.input()).slice(2, block.from(), block.to());
        scores.add(
            prediction, block.target().slice(2, block.from(), block.to()), block.continues());
      } else {
        scores.add(predictor.predict(block.input()), block.target());
      }
    }
    if (example == null) {
      throw new ArgandException("there is nothing in the data");
    }
    if (rest != null) {
      scores.add(predictor.predict(rest.input()), rest.target());
    }
    String cut = segment > 0 && segment < count ? ", in segments of " + segment : "";
    return scores.evaluation(example.description(count) + cut, segment > 0);
  }

  /** Scores whole segments, and gives what must wait for the recording's next piece. */
  private @Nullable Block segments(@Nullable Block rest, Block block, Scores scores) {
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
      end = first + Math.min(segment, all.count() - first);
      Block piece = all.cut(first, end);
      if (piece.count() < segment && block.continues()) {
        return piece;
      }
      scores.add(predictor.predict(piece.input()), piece.target());
    }
    return null;
  }
}
