package dev.argand.train.data.internal;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.nn.internal.Interpretation;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.data.internal.Series.Signal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;

/**
 * A data set, checked and joined for one network: the samples of each shape are one {@link Series},
 * and so is each recording. Training and scoring see only these, so no result can depend on the
 * parts or on the heap, which decides only how often a part is loaded.
 *
 * @param series in the order in which they first came; all are samples, or all recordings
 * @param offsets for each recording that was aligned, what its target did
 * @param inputs how the blocks hold the inputs
 */
public record Corpus(List<Series> series, List<String> offsets, Bundle inputs) {
  private static final int OFFSETS_SHOWN = 3;
  private static final int PREVIEW_NUMBERS = 1 << 17;
  private static final int PREVIEW_SAMPLES = 3;

  /** What the data are read for, which decides about an offset that nobody has asked about. */
  public enum Use {
    /** An offset that the model cannot absorb is refused. */
    TRAINING,
    /** It shows in the scores. */
    SCORING
  }

  /**
   * Reads every part once.
   *
   * @param reader a {@link BlockReader}, and whatever then turns labels into class indices
   * @throws ArgandException if the data do not fit the network, or hold a number that is not finite
   */
  public static Corpus read(
      Network network, Dataset data, Function<Examples, Block> reader, Use use) {
    return new Joiner(network, data, reader, use).corpus();
  }

  /** The corpus of some samples. */
  public static Corpus of(Network network, Block samples) {
    return read(network, Examples.of(samples.input(), samples.target()), _ -> samples, Use.SCORING);
  }

  /** Whether the data are recordings rather than samples. */
  public boolean isRecorded() {
    return !series.isEmpty() && series.getFirst() instanceof Signal;
  }

  /** Whether offsets were removed, which a network trained on these data must remember. */
  public boolean isAligned() {
    return !offsets.isEmpty();
  }

  /** How the data were read, in one line. */
  public String description() {
    long count = series.stream().mapToLong(Series::count).sum();
    if (series.isEmpty()) {
      return "nothing";
    }
    Block first = first(1);
    Interpretation.Kind kind =
        first.recording() ? Interpretation.Kind.RECORDING : Interpretation.Kind.SAMPLES;
    Tensor lead = inputs.leadOf(first.input());
    String text = new Interpretation(kind, lead.shape()).describe(lead.domain(), count);
    if (series.size() > 1) {
      text +=
          first.recording()
              ? ", as %d separate ones".formatted(series.size())
              : " and %d other shape(s)".formatted(series.size() - 1);
    }
    text += inputs.describeOthers();
    String shown = String.join("; ", offsets.subList(0, Math.min(OFFSETS_SHOWN, offsets.size())));
    return offsets.isEmpty()
        ? text
        : "%s (aligned a target that %s%s)"
            .formatted(text, shown, offsets.size() > OFFSETS_SHOWN ? "; …" : "");
  }

  /** The first examples, few enough to draw. */
  public Block preview() {
    return first(Math.max(PREVIEW_SAMPLES, PREVIEW_NUMBERS / first(1).input().size()));
  }

  /** The first samples or instants. */
  public Block first(long most) {
    return series.getFirst().read(new Range(0, Math.min(most, series.getFirst().count())));
  }

  /** A SHA-256 digest of every value and class index, with their shapes and order. */
  public HashCode digest() {
    Hasher hasher = Hashing.sha256().newHasher();
    for (Series each : series) {
      hasher.putLong(each.count());
      for (Block block : each.blocks()) {
        hash(block.input(), hasher);
        hash(block.target(), hasher);
      }
    }
    return hasher.hash();
  }

  /** Adds a tensor's shape and values to a digest. */
  public static void hash(Tensor values, Hasher hasher) {
    double[] numbers = values.toDoubles();
    ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * numbers.length);
    bytes.asDoubleBuffer().put(numbers);
    hasher.putUnencodedChars(values.shape().toString()).putBytes(bytes);
  }
}
