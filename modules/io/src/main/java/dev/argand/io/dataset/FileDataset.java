package dev.argand.io.dataset;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.Location;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.NamedArrays;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Dataset.Align;
import dev.argand.train.data.Examples;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
  private List<Rows> gathered = new ArrayList<>();

  private long gatheredBytes;

  /** One output's target for each file of the leading input. */
  private record TargetFiles(
      String name, Location location, BiFunction<String, Boolean, List<Pair>> pairs) {}

  private FileDataset(
      Network network,
      Map<String, List<Location>> inputs,
      Map<String, List<Location>> targets,
      ReadOptions options) {
    this.options = options;
    sources = new Sources(network, options);
    InputFiles reader = new InputFiles(network, sources, options);
    Map<String, List<Location>> matched = reader.matched(inputs);
    Location first = Objects.requireNonNull(matched.get(reader.leadName())).getFirst();
    Map<String, Map<String, Contents>> files = reader.open(matched, Sources.INPUT);
    Map<String, Contents> leads =
        Maps.transformValues(files, file -> Objects.requireNonNull(file.get(reader.leadName())));

    List<TargetFiles> opened = new ArrayList<>();
    Sources.matched(Sources.TARGET, network.targetNames(), targets)
        .forEach((name, locations) ->
            opened.add(
                openTarget(network, name, Sources.single(name, locations), reader, first, leads)));
    boolean areSamples =
        opened.stream()
            .map(TargetFiles::location)
            .anyMatch(target -> isAnnotations(target) || isRowsFor(first, target));
    Bundle scored =
        network.withOutputs(network.scoredNames().toArray(String[]::new)).outputBundle();
    leads.forEach((file, lead) -> {
      boolean asRecording = !areSamples && reader.isRecording(lead, scored);
      String origin = origin(first, file, opened);
      Sources.at(
              origin,
              () -> {
                List<List<Pair>> pairs =
                    opened.stream().map(target -> target.pairs.apply(file, asRecording)).toList();
                List<Contents> pieces =
                    pairs.isEmpty()
                        ? reader.cut(lead, asRecording, first.isPattern())
                        : Lists.transform(pairs.getFirst(), Pair::input);
                return withTargets(
                    reader.along(
                        pieces,
                        Objects.requireNonNull(files.get(file)),
                        asRecording,
                        first.isPattern()),
                    opened,
                    pairs);
              })
          .forEach(rows -> add(origin, rows));
    });
  }

  private static boolean isAnnotations(Location target) {
    return target.toString().equals(ANNOTATIONS);
  }

  /** Whether one file has the rows for all those of a pattern, in the order of their names. */
  private static boolean isRowsFor(Location input, Location target) {
    return input.isPattern() && !target.isPattern() && !isAnnotations(target);
  }

  private TargetFiles openTarget(
      Network network,
      String name,
      Location target,
      InputFiles reader,
      Location first,
      Map<String, Contents> leads) {
    Pairing pairing = new Pairing(reader.lead(), network, name, options);
    Function<String, Contents> lead = file -> Objects.requireNonNull(leads.get(file));
    if (isAnnotations(target)) {
      return new TargetFiles(name, target, (file, _) -> pairing.annotated(lead.apply(file)));
    }
    Map<String, Contents> own = sources.open(target, Sources.target(network, name));
    if (isRowsFor(first, target)) {
      Map<String, Contents> shares =
          Sources.at(
              first + " with " + target,
              () ->
                  reader.shares(
                      leads,
                      pairing.targetRows(
                          Iterables.getOnlyElement(own.values()), reader.total(leads))));
      return new TargetFiles(
          name,
          target,
          (file, _) ->
              pairing.withRows(lead.apply(file), Objects.requireNonNull(shares.get(file))));
    }
    Sources.requirePartners(first, leads.keySet(), target, own.keySet());
    return new TargetFiles(
        name,
        target,
        (file, asRecording) ->
            pairing.paired(
                lead.apply(file),
                Objects.requireNonNull(own.get(file)),
                asRecording,
                first.isPattern()));
  }

  /** Files that share one target also share their origin, and so their parts. */
  private static String origin(Location first, String file, List<TargetFiles> targets) {
    List<Location> named =
        targets.stream()
            .map(TargetFiles::location)
            .filter(target -> !isAnnotations(target))
            .toList();
    String matched =
        !named.isEmpty() && named.stream().allMatch(target -> isRowsFor(first, target)) ? "" : file;
    return Stream.concat(Stream.of(first), named.stream())
        .map(location -> Sources.place(location, location.isPattern() ? matched : ""))
        .collect(Collectors.joining(" with "));
  }

  private static List<Rows> withTargets(
      List<Rows> inputs, List<TargetFiles> targets, List<List<Pair>> pairs) {
    List<Rows> all = new ArrayList<>(inputs);
    for (int target = 0; target < targets.size(); target++) {
      if (pairs.get(target).size() != all.size()) {
        throw new ArgandException("the targets do not cut the input into the same pieces");
      }
      for (int piece = 0; piece < all.size(); piece++) {
        all.set(
            piece,
            all.get(piece)
                .withTarget(targets.get(target).name, pairs.get(target).get(piece).target()));
      }
    }
    return all;
  }

  /**
   * Opens inputs and their target. Each is a file or a pattern; several inputs are joined as
   * channels, and the files of patterns are paired by what the wildcards matched. A predistorter's
   * signal is its own target.
   */
  public static FileDataset open(
      Network network, List<Location> inputs, Location target, ReadOptions options) {
    return open(
        network,
        Map.of(NamedArrays.UNNAMED, inputs),
        Map.of(NamedArrays.UNNAMED, List.of(target)),
        options);
  }

  /**
   * The same {@linkplain Location#byName by name}: for each input, and for each output that has a
   * loss. An input that is a single value holds for all samples, or for a whole recording.
   */
  public static FileDataset open(
      Network network,
      Map<String, List<Location>> inputs,
      Map<String, List<Location>> targets,
      ReadOptions options) {
    return new FileDataset(network, inputs, targets, options);
  }

  /** As the other, for a predistorter: the target is the leading input. */
  public static FileDataset openSignal(
      Network network, Map<String, List<Location>> inputs, ReadOptions options) {
    Bundle wanted = network.inputBundle();
    List<Location> signal =
        Objects.requireNonNull(
            Sources.matched(Sources.INPUT, wanted.names(), inputs).get(wanted.lead().name()));
    return open(network, inputs, Map.of(NamedArrays.UNNAMED, signal.subList(0, 1)), options);
  }

  private void add(String origin, Rows whole) {
    List<Rows> pieces = whole.parts(options.partBytes());
    for (int number = 0; number < pieces.size(); number++) {
      List<Rows> piece = List.of(pieces.get(number));
      if (whole.isRecording()) {
        parts.add(
            new Part(
                origin,
                number == pieces.size() - 1
                    ? () -> Rows.load(piece)
                    : () -> Rows.load(piece).continued()));
        gathered = new ArrayList<>();
      } else {
        gather(origin, piece.getFirst());
      }
    }
  }

  /** Small files and rows of patches share a part. */
  private void gather(String origin, Rows samples) {
    gatheredBytes += samples.bytes();
    if (gathered.isEmpty()
        || gatheredBytes > options.partBytes()
        || !samples.isLike(gathered.getFirst())
        || !origin.equals(parts.getLast().origin)) {
      List<Rows> part = new ArrayList<>();
      parts.add(new Part(origin, () -> Rows.load(part)));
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
