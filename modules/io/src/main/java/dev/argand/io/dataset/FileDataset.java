package dev.argand.io.dataset;

import com.google.common.collect.Iterables;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Origin;
import dev.argand.core.plugin.Reach;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.DataArray;
import dev.argand.io.Location;
import dev.argand.io.dataset.ReadOptions.Align;
import dev.argand.io.internal.Spool;
import dev.argand.nn.Logits;
import dev.argand.nn.Network;
import dev.argand.nn.Recording;
import dev.argand.signal.Alignment;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Examples from files, for training or scoring one network. What does not fit in memory stays on
 * disk and is read in parts.
 */
public final class FileDataset implements Dataset {
  /** The target that stands for the labelled annotations of the input recordings. */
  public static final String ANNOTATIONS = "annotations";

  private static final int PREVIEW_BYTES = 1 << 20;

  private final Network network;
  private final Reach reach;
  private final ReadOptions options;
  private final Side input;
  private final Side output;
  private final Sources sources;
  private final List<String> remarks = new ArrayList<>();
  private final List<Piece> pieces = new ArrayList<>();
  private final List<Supplier<Examples>> parts;

  private FileDataset(
      Network network, Reach reach, List<Location> inputs, Location target, ReadOptions options) {
    this.network = network;
    this.reach = reach;
    this.options = options;
    input = Side.of(network.trace().input());
    output = Side.of(network.trace().output());
    sources = new Sources(network, options);
    Location first = inputs.getFirst();
    Map<String, Contents> files = sources.inputs(inputs, Sources.INPUT, input);
    if (target.toString().equals(ANNOTATIONS)) {
      Patches frames = new Patches(input, options.patchStride().orElse(0));
      files.forEach((name, data) -> add(Sources.place(first, name), () -> frames.annotated(data)));
    } else if (first.isPattern() && !target.isPattern()) {
      Contents all = Iterables.getOnlyElement(sources.open(target, Sources.TARGET).values());
      add(first.toString(), () -> inOrder(List.copyOf(files.values()), all));
    } else {
      Map<String, Contents> targets = sources.open(target, Sources.TARGET);
      Sources.requirePartners(first, files.keySet(), target, targets.keySet());
      targets.forEach((name, wanted) ->
          add(
              Sources.place(first, name) + " with " + Sources.place(target, name),
              () -> pair(Objects.requireNonNull(files.get(name)), wanted, first.isPattern())));
    }
    parts =
        Parts.of(
            pieces,
            input,
            reach,
            Option.count("segment")
                .read(network.model().train().getOrDefault("segment", 1), Origin.NONE),
            options);
  }

  /**
   * Opens inputs and their target. Each is a file or a pattern; several inputs are joined as
   * channels, and the files of patterns are paired by what the wildcards matched.
   */
  public static FileDataset open(
      Network network, List<Location> inputs, Location target, ReadOptions options) {
    Reach reach = network.reach().size() == 1 ? network.reach().getFirst() : Reach.POINT;
    return new FileDataset(network, reach, inputs, target, options);
  }

  /**
   * Opens the signals for a predistorter, which are their own target. Their parts also have the
   * neighbours that the amplifier reads.
   */
  public static FileDataset through(
      Network predistorter, Reach chain, List<Location> signals, ReadOptions options) {
    return new FileDataset(predistorter, chain, signals, signals.getFirst(), options);
  }

  private void add(String place, Supplier<List<Piece>> cut) {
    List<Piece> more = Sources.at(place, cut);
    Piece first = pieces.isEmpty() ? more.getFirst() : pieces.getFirst();
    for (Piece piece : more) {
      if (!form(piece.input()).equals(form(first.input()))
          || !form(piece.target()).equals(form(first.target()))) {
        throw new ArgandException(
            "%s: rows of %s for %s do not match the earlier files' %s for %s"
                .formatted(
                    place,
                    form(piece.input()),
                    form(piece.target()),
                    form(first.input()),
                    form(first.target())));
      }
    }
    pieces.addAll(more);
  }

  private static String form(Contents data) {
    Shape shape = data.values().shape();
    return data.classes().isEmpty() ? shape.from(Math.min(1, shape.rank())).toString() : "names";
  }

  /** Files of samples, in the order of their names, for the rows of one target. */
  private List<Piece> inOrder(List<Contents> files, Contents target) {
    List<Contents> batches =
        files.stream()
            .map(file -> input.checked(input.asBatch(file), network, options.memory()))
            .toList();
    long count = batches.stream().mapToLong(Piece::count).sum();
    Contents rows = target(target, count, false);
    if (Piece.count(rows) != count) {
      throw unequal(count, Piece.count(rows));
    }
    List<Piece> paired = new ArrayList<>();
    int from = 0;
    for (Contents batch : batches) {
      paired.add(
          new Piece(batch, rows.with(rows.values().slice(0, from, from + Piece.count(batch)))));
      from += Piece.count(batch);
    }
    return paired;
  }

  private List<Piece> pair(Contents given, Contents wanted, boolean oneOfMany) {
    boolean recording =
        input.isRecording(given) && (output.axes() == 1 || options.patchStride().isPresent());
    boolean isSample =
        (oneOfMany || input.isRecording(given)) && !recording && options.patchStride().isEmpty();
    Contents data = isSample ? input.asBatch(given) : given;
    Contents rows = target(wanted, Piece.count(data), recording);
    Piece piece = new Piece(data, isSample && Piece.count(data) == 1 ? output.asBatch(rows) : rows);
    if (recording && output.axes() == 1 && output.isRecording(piece.target())) {
      piece = aligned(piece);
    }
    if (options.patchStride().isPresent()) {
      return new Patches(input, options.patchStride().getAsInt()).cut(piece, output);
    }
    Contents checked = input.checked(piece.input(), network, options.memory());
    if (piece.count() != Piece.count(piece.target())) {
      throw isSample && input.isRecording(given)
          ? new ArgandException(
              "the model gives one answer for a whole recording, but the target has %d; --patches cuts the recording into samples"
                  .formatted(Piece.count(piece.target())))
          : unequal(piece.count(), Piece.count(piece.target()));
    }
    return List.of(new Piece(checked, piece.target()));
  }

  private static ArgandException unequal(long inputs, long targets) {
    return new ArgandException(
        "the input has %d samples or instants, but the target has %d".formatted(inputs, targets));
  }

  /** The target with its samples or instants along the first axis. */
  private Contents target(Contents given, long count, boolean recording) {
    Optional<Layout> shared =
        options
            .layout()
            .filter(layout -> layout.axes().length() == given.values().shape().rank())
            .filter(_ -> output.axes() == input.axes() && given.kind() == Kind.ARRAY)
            // A vector has one reading as a recording, whichever way round the input is.
            .filter(_ -> !recording || !input.isRecording(input.vectorAsRecording(given)))
            .filter(_ -> !Logits.classifies(network.model()));
    Contents data =
        options.targetLayout().or(() -> shared).map(axes -> axes.apply(given)).orElse(given);
    DataArray values = data.values();
    if (recording) {
      data = input.vectorAsRecording(data);
    } else if (values.shape().rank() == 0) {
      data = data.with(values.permute(-1));
    } else if (count > 1 && values.shape().toList().equals(List.of(1, (int) count))) {
      data = data.as(Kind.ARRAY, values.reversed());
    }
    return output.paired(data);
  }

  private Piece aligned(Piece piece) {
    if (options.align() == Align.IGNORE
        || reach.period() != reach.outputs()
        || Logits.classifies(network.model())) {
      return piece;
    }
    Optional<Alignment> found = Alignment.of(recording(piece.input()), recording(piece.target()));
    if (options.align() == Align.CHECK) {
      if (found.isPresent() && found.get().isBeyond(reach)) {
        throw new ArgandException(
            "the target %s, which this model cannot absorb; --align corrects that, and --no-align goes on as it is"
                .formatted(found.get()));
      }
      return piece;
    }
    Alignment offset =
        found.orElseThrow(() ->
            new ArgandException(
                "cannot align: the target does not resemble the input at any offset"));
    remarks.add("Aligned a target that " + offset + ".");
    return new Piece(
        piece.input().with(spooled(offset.input())), piece.target().with(spooled(offset.target())));
  }

  private static Recording recording(Contents data) {
    DataArray values = data.values().permute(-1, 1, 0);
    return Recording.of(
        Piece.count(data), (from, to) -> values.slice(2, from.intValue(), to.intValue()).read());
  }

  private static DataArray spooled(Recording recording) {
    Spool spool = new Spool();
    recording.blocks(1 << 16).forEach(block -> spool.add(DataArray.of(block).permute(2, 1)));
    return spool.finish();
  }

  @Override
  public int parts() {
    return parts.size();
  }

  @Override
  public Examples load(int part) {
    return parts.get(part).get();
  }

  /** The first examples, few enough to draw. */
  public Examples preview() {
    Piece first = pieces.getFirst();
    long rows = Math.max(3, first.count() * (long) PREVIEW_BYTES / Math.max(1, first.bytes()));
    return Piece.load(
        List.of(
            rows < first.count()
                ? first.slice(0, Math.min(first.count(), reach.wholeStrides((int) rows)))
                : first));
  }

  /** What was done to the data that the user should hear of, a line each. */
  public List<String> remarks() {
    return List.copyOf(remarks);
  }

  /** Notes to save with a network trained on this, so that it finds its columns again by name. */
  public Map<String, String> notes() {
    return Map.copyOf(sources.notes());
  }
}
