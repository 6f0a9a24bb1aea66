package dev.argand.io.dataset;

import com.google.common.collect.Iterables;
import dev.argand.io.Contents;
import dev.argand.io.Location;
import dev.argand.nn.Network;
import dev.argand.train.data.Align;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Examples from files, for training or scoring one network. They stay on disk, and are read in
 * parts as they are needed.
 */
public final class FileDataset implements Dataset {
  /** The target that stands for the labelled annotations of the input recordings. */
  public static final String ANNOTATIONS = "annotations";

  private record Part(String origin, Supplier<Examples> loader) {}

  private final ReadOptions options;
  private final Sources sources;
  private final List<Part> parts = new ArrayList<>();

  /** The samples of the last part, if more may join them. */
  private List<Pair.Samples> gathered = new ArrayList<>();

  private long gatheredBytes;

  private FileDataset(
      Network network, List<Location> inputs, Location target, ReadOptions options) {
    this.options = options;
    sources = new Sources(network, options);
    Pairing pairing = new Pairing(network, options);
    Location first = inputs.getFirst();
    Map<String, Contents> files =
        sources.inputs(inputs, Sources.INPUT, new Arranger(network.trace().input()));
    if (target.toString().equals(ANNOTATIONS)) {
      files.forEach((name, data) -> add(Sources.place(first, name), () -> pairing.annotated(data)));
      return;
    }
    Map<String, Contents> targets = sources.open(target, Sources.TARGET);
    if (first.isPattern() && !target.isPattern()) {
      Contents rows = Iterables.getOnlyElement(targets.values());
      add(first + " with " + target, () -> pairing.inOrder(files.values(), rows));
      return;
    }
    Sources.requirePartners(first, files.keySet(), target, targets.keySet());
    targets.forEach((name, wanted) ->
        add(
            Sources.place(first, name) + " with " + Sources.place(target, name),
            () ->
                pairing.paired(
                    Objects.requireNonNull(files.get(name)), wanted, first.isPattern())));
  }

  /**
   * Opens inputs and their target. Each is a file or a pattern; several inputs are joined as
   * channels, and the files of patterns are paired by what the wildcards matched. A predistorter's
   * signal is its own target.
   */
  public static FileDataset open(
      Network network, List<Location> inputs, Location target, ReadOptions options) {
    return new FileDataset(network, inputs, target, options);
  }

  private void add(String origin, Supplier<List<Pair>> pairs) {
    for (Pair pair : Sources.at(origin, pairs)) {
      int pieces = pair.pieces(options.partBytes());
      for (int number = 0; number < pieces; number++) {
        Contents input = Pair.piece(pair.input(), number, pieces);
        Contents target = Pair.piece(pair.target(), number, pieces);
        switch (pair) {
          case Pair.Samples _ -> gather(origin, new Pair.Samples(input, target));
          case Pair.Signals _ -> {
            Pair.Signals piece = new Pair.Signals(input, target);
            parts.add(
                new Part(
                    origin, number == pieces - 1 ? piece::load : () -> piece.load().continued()));
            gathered = new ArrayList<>();
          }
        }
      }
    }
  }

  /** Small files and rows of patches share a part. */
  private void gather(String origin, Pair.Samples samples) {
    gatheredBytes += samples.bytes();
    if (gathered.isEmpty()
        || gatheredBytes > options.partBytes()
        || !samples.isLike(gathered.getFirst())
        || !origin.equals(parts.getLast().origin)) {
      List<Pair.Samples> part = new ArrayList<>();
      parts.add(new Part(origin, () -> Pair.Samples.load(part)));
      gathered = part;
      gatheredBytes = samples.bytes();
    }
    gathered.add(samples);
  }

  @Override
  public int parts() {
    return parts.size();
  }

  @Override
  public Examples load(int part) {
    return parts.get(part).loader.get();
  }

  @Override
  public String origin(int part) {
    return parts.get(part).origin;
  }

  @Override
  public Align align() {
    return options.align();
  }

  /** Notes to save with a network trained on this, so that it finds its columns again by name. */
  public Map<String, String> notes() {
    return Map.copyOf(sources.notes());
  }
}
