package dev.argand.io.dataset;

import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Shape;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.DataArray;
import dev.argand.nn.Network;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Decides which of the leading inputs go with which targets of one output. */
final class Pairing {
  private final Arranger input;
  private final Arranger output;
  private final ReadOptions options;
  private final boolean classifies;
  private final Optional<Patches> patches;

  Pairing(Arranger input, Network network, String name, ReadOptions options) {
    this.input = input;
    this.output = new Arranger(Objects.requireNonNull(network.trace().outputs().get(name)));
    this.options = options;
    this.classifies = network.logits(name).classifies();
    this.patches =
        options.patchStride().stream().mapToObj(stride -> new Patches(input, stride)).findFirst();
  }

  /** A recording's frames, labelled by its annotations. */
  List<Pair> annotated(Contents recording) {
    return patches.orElseGet(() -> new Patches(input, 0)).annotated(recording);
  }

  /** One file of a pattern against its share of the {@link #targetRows}. */
  List<Pair> withRows(Contents file, Contents rows) {
    return patches.isPresent()
        ? patches.get().cut(file, rows, output)
        : List.of(Pair.ofSamples(input.samples(file, true), rows));
  }

  /** One input file against its own target file. */
  List<Pair> paired(Contents given, Contents target, boolean asRecording, boolean ofPattern) {
    boolean isRecording = input.isRecording(given);
    if (patches.isPresent()) {
      Contents wanted =
          isRecording ? targetRecording(target) : targetRows(target, patches.get().count(given));
      return patches
          .get()
          .cut(given, wanted.values().shape().rank() == 0 ? targetRows(target, 1) : wanted, output);
    }
    if (asRecording) {
      return signals(input.recording(given), targetRecording(target));
    }
    Contents samples = input.samples(given, ofPattern);
    Contents rows = targetRows(target, Pair.count(samples));
    if (Pair.count(samples) == 1) {
      rows = isRecording && output.axes() == 1 ? targetRecording(target) : rows;
      rows =
          output.isRecording(rows) && Pair.count(rows) > 1
              ? rows.as(Kind.ARRAY, rows.values().permute(-1, 1, 0))
              : output.asOneSample(rows);
    }
    if (isRecording && Pair.count(rows) != 1) {
      throw new ArgandException(
          "the model gives one answer for a whole recording, but the target has "
              + Pair.count(rows),
          Remedy.CUT_PATCHES);
    }
    return List.of(Pair.ofSamples(samples, rows));
  }

  /** What lies between two gaps or retunes is a recording of its own. */
  private List<Pair> signals(Contents given, Contents target) {
    Shape found = target.values().shape();
    if (!output.isRecording(target)
        || (found.get(1) != output.shape().get(0) && !(classifies && found.get(1) == 1))) {
      throw new ArgandException(
          "the input is a recording, but the target, of shape %s, is not one with the model's %d channel(s)"
              .formatted(found, output.shape().get(0)));
    }
    List<Contents> inputs = given.captures();
    List<Contents> targets = target.captures();
    if (inputs.size() != targets.size()) {
      return List.of(new Pair(given.requireContinuous(), target.requireContinuous()));
    }
    return IntStream.range(0, inputs.size())
        .mapToObj(at -> new Pair(inputs.get(at), targets.get(at)))
        .toList();
  }

  private Contents targetRecording(Contents given) {
    // A vector has one reading as a recording, whichever way round the input is.
    boolean isVector = input.isRecording(input.vectorAsRecording(given));
    Contents data = isVector && options.targetLayout().isEmpty() ? given : laidOut(given);
    return output.paired(input.vectorAsRecording(data));
  }

  /** A target with a row for each of so many samples. */
  Contents targetRows(Contents given, long count) {
    Contents data = laidOut(given);
    DataArray values = data.values();
    if (values.shape().rank() == 0) {
      return data.with(values.permute(-1));
    }
    boolean isRow = count > 1 && values.shape().equals(Shape.of(1, (int) count));
    return output.paired(isRow ? data.as(Kind.ARRAY, values.reversed()) : data);
  }

  /** The input's layout also applies to a regression target with as many axes. */
  private Contents laidOut(Contents target) {
    boolean isAlike = !classifies && output.axes() == input.axes() && target.kind() == Kind.ARRAY;
    Optional<Layout> shared =
        options
            .layout()
            .filter(axes -> isAlike && axes.axes().length() == target.values().shape().rank());
    return options.targetLayout().or(() -> shared).map(axes -> axes.apply(target)).orElse(target);
  }
}
