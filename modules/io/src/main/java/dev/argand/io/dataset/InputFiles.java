package dev.argand.io.dataset;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.Location;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Bundle;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Opens the files for a model's inputs. The {@linkplain Bundle#lead lead} says what the data are: a
 * recording, samples or patches. Each other input is cut as the lead is, unless it is a single
 * value, which then holds for all.
 */
final class InputFiles {
  private final Bundle bundle;
  private final Arranger lead;
  private final Map<String, Arranger> others = new LinkedHashMap<>();
  private final Optional<Patches> patches;
  private final ReadOptions options;
  private final Sources sources;

  InputFiles(Network network, Sources sources, ReadOptions options) {
    this.bundle = network.inputBundle();
    this.sources = sources;
    this.options = options;
    network.trace().inputs().forEach((name, node) -> others.put(name, new Arranger(node)));
    this.lead = Objects.requireNonNull(others.remove(leadName()));
    this.patches =
        options.patchStride().stream().mapToObj(stride -> new Patches(lead, stride)).findFirst();
  }

  String leadName() {
    return bundle.lead().name();
  }

  Arranger lead() {
    return lead;
  }

  /** The locations under the inputs' own names. */
  Map<String, List<Location>> matched(Map<String, List<Location>> given) {
    return Sources.matched(Sources.INPUT, bundle.names(), given);
  }

  /** For each file of the lead, by what its pattern matched, the data of every input. */
  Map<String, Map<String, Contents>> open(Map<String, List<Location>> matched, String role) {
    List<Location> leading = Objects.requireNonNull(matched.get(leadName()));
    Map<String, Contents> files = sources.inputs(leading, role, lead);
    Map<String, Map<String, Contents>> opened = new LinkedHashMap<>();
    files.forEach((file, data) -> opened.put(file, new LinkedHashMap<>(Map.of(leadName(), data))));
    for (String name : others.keySet()) {
      Location location = Sources.single(name, Objects.requireNonNull(matched.get(name)));
      Map<String, Contents> own =
          Sources.at(name, () -> partners(name, location, leading.getFirst(), files));
      opened.forEach((file, inputs) -> inputs.put(name, Objects.requireNonNull(own.get(file))));
    }
    return opened;
  }

  /** The one value of each input beside the lead, which holds for all of a pipe's signal. */
  Map<String, Tensor> conditions(Map<String, List<Location>> matched) {
    Map<String, Tensor> fixed = new HashMap<>();
    others.forEach((name, arranger) -> {
      Location location = Sources.single(name, Objects.requireNonNull(matched.get(name)));
      Collection<Contents> files = sources.open(location, Sources.INPUT + "." + name).values();
      Contents data = arranged(files.iterator().next(), arranger);
      if (files.size() > 1 || !isSingleValue(data, arranger)) {
        throw new ArgandException(
            "%s: beside a pipe, '%s' must be one value of shape %s"
                .formatted(location, name, arranger.shape()));
      }
      fixed.put(name, data.values().read().reshape(arranger.shape()));
    });
    return fixed;
  }

  /**
   * Another input's data for each of the lead's files: a file of its own, all of one, or its rows
   * of one.
   */
  private Map<String, Contents> partners(
      String name, Location location, Location leading, Map<String, Contents> files) {
    Arranger arranger = Objects.requireNonNull(others.get(name));
    Map<String, Contents> own =
        new LinkedHashMap<>(sources.open(location, Sources.INPUT + "." + name));
    own.replaceAll((_, data) -> arranged(data, arranger));
    if (location.isPattern() || !leading.isPattern()) {
      Sources.requirePartners(leading, files.keySet(), location, own.keySet());
      return ImmutableMap.copyOf(own);
    }
    Contents whole = Iterables.getOnlyElement(own.values());
    if (isSingleValue(whole, arranger)) {
      return Maps.toMap(files.keySet(), _ -> whole);
    }
    if (Pair.count(whole) != total(files)) {
      throw new ArgandException(
          "%s has %d rows, but %s holds %d samples"
              .formatted(location, Pair.count(whole), leading, total(files)));
    }
    return shares(files, whole);
  }

  /** The lead's layout also applies to another array with as many axes. */
  private Contents arranged(Contents data, Arranger arranger) {
    Shape found = data.values().shape();
    Contents laidOut =
        options
            .layout()
            .filter(axes ->
                arranger.axes() == lead.axes()
                    && data.kind() == Contents.Kind.ARRAY
                    && axes.axes().length() == found.rank())
            .map(axes -> axes.apply(data))
            .orElse(data);
    boolean isRow =
        arranger.shape().equals(Shape.of(1))
            && found.rank() == 2
            && found.get(0) == 1
            && data.kind() == Contents.Kind.ARRAY;
    return isRow
        ? data.with(data.values().reversed())
        : arranger.paired(arranger.vectorAsRecording(laidOut));
  }

  private static boolean isSingleValue(Contents data, Arranger arranger) {
    Shape found = data.values().shape();
    return data.classes().isEmpty()
        && (arranger.axes() == 0
            ? found.entries() == arranger.shape().size()
            : found.equals(arranger.shape()) || found.prepend(1).equals(arranger.shape()));
  }

  /** The samples in all of the lead's files; a recording or a scene is one. */
  long total(Map<String, Contents> files) {
    return files.values().stream().mapToLong(this::count).sum();
  }

  private int count(Contents file) {
    return patches
        .map(cut -> cut.count(file))
        .orElseGet(() -> Pair.count(lead.samples(file, true)));
  }

  /** Rows dealt to the lead's files, in the order of their names. */
  Map<String, Contents> shares(Map<String, Contents> files, Contents rows) {
    if (Pair.count(rows) != total(files)) {
      throw Pair.unequal(total(files), Pair.count(rows));
    }
    Map<String, Contents> shares = new LinkedHashMap<>();
    long from = 0;
    for (Map.Entry<String, Contents> file : files.entrySet()) {
      long to = from + count(file.getValue());
      shares.put(file.getKey(), Pair.rows(rows, from, to));
      from = to;
    }
    return shares;
  }

  /** The lead of one file cut into its captures, its rows of patches, or one batch of samples. */
  List<Contents> cut(Contents file, boolean asRecording, boolean ofPattern) {
    if (patches.isPresent()) {
      return patches.get().cut(patches.get().scenes(file, lead.shape().get(0))).stream()
          .map(row -> lead.samples(file.as(Contents.Kind.ARRAY, row), false))
          .toList();
    }
    return asRecording ? lead.recording(file).captures() : List.of(lead.samples(file, ofPattern));
  }

  /** Each piece into which the lead of one file was cut, with the other inputs that go with it. */
  List<Rows> along(
      List<Contents> pieces, Map<String, Contents> file, boolean asRecording, boolean ofPattern) {
    Map<String, Tensor> fixed = new HashMap<>();
    Map<String, List<Contents>> cut = new LinkedHashMap<>(Map.of(leadName(), pieces));
    Contents leading = Objects.requireNonNull(file.get(leadName()));
    others.forEach((name, arranger) -> {
      Contents data = Objects.requireNonNull(file.get(name));
      if (isSingleValue(data, arranger) && !(asRecording && arranger.axes() > 0)) {
        fixed.put(name, data.values().read().reshape(arranger.shape()));
      } else {
        cut.put(
            name,
            Sources.at(
                name,
                () ->
                    alike(
                        pieces,
                        cutOther(data, arranger, leading, asRecording, ofPattern),
                        asRecording)));
      }
    });
    return IntStream.range(0, pieces.size())
        .mapToObj(at ->
            new Rows(
                asRecording,
                ImmutableMap.copyOf(Maps.transformValues(cut, each -> each.get(at))),
                fixed,
                Map.of()))
        .toList();
  }

  private List<Contents> cutOther(
      Contents data, Arranger arranger, Contents leading, boolean asRecording, boolean ofPattern) {
    if (patches.isPresent()) {
      return Lists.transform(
          patches.get().cut(leading, data, arranger),
          pair -> arranger.samples(pair.target(), false));
    }
    if (!asRecording) {
      return List.of(arranger.samples(data, ofPattern));
    }
    if (!arranger.isRecording(data)) {
      throw new ArgandException(
          "'%s' is a recording, so this must be %s, but it has shape %s"
              .formatted(
                  leadName(),
                  arranger.axes() == 0 ? "one value of shape " + arranger.shape() : "one too",
                  data.values().shape()));
    }
    return arranger.recording(data).captures();
  }

  private List<Contents> alike(List<Contents> leading, List<Contents> other, boolean asRecording) {
    List<Integer> wanted = Lists.transform(leading, Pair::count);
    List<Integer> found = Lists.transform(other, Pair::count);
    if (!found.equals(wanted)) {
      throw new ArgandException(
          "it has %s %s, but '%s' has %s"
              .formatted(
                  Joiner.on(" + ").join(found),
                  asRecording ? "instants" : "samples",
                  leadName(),
                  Joiner.on(" + ").join(wanted)));
    }
    return List.copyOf(other);
  }

  /** Whether a file of the lead is run as a recording by a model with these outputs. */
  boolean isRecording(Contents file, Bundle outputs) {
    return patches.isEmpty() && lead.isRecording(file) && bundle.mapsSignalsTo(outputs);
  }
}
