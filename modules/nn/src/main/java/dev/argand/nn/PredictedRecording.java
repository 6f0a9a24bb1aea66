package dev.argand.nn;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.nn.internal.PreparedCall;
import dev.argand.nn.internal.ReusedTensor;
import dev.argand.nn.stream.BlockRunner;
import dev.argand.nn.stream.StreamPlans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A network's outputs for a long recording, computed as they are read. The input is cut at places
 * that depend on the model and the length alone, so the bits do not depend on how it is read.
 */
abstract sealed class PredictedRecording implements Recording {
  private static final int SHORTEST_CHUNK = 2048;
  private static final int MARGINS_PER_CHUNK = 16;
  private static final int NUMBERS_PER_BATCH = 1 << 19;

  private static final int MANY_BATCHES = 32;

  /** The strides in a recording that stands for all long ones. */
  private static final int LONG = 1 << 24;

  final Predictor predictor;
  final Recording input;

  private PredictedRecording(Predictor predictor, Recording input) {
    this.predictor = predictor;
    this.input = input;
  }

  /** The outputs, unless the recording is short or must be run whole. */
  static Optional<PredictedRecording> of(Predictor predictor, Recording input) {
    Network network = predictor.network();
    long length = input.length();
    int segment = network.segment().orElse(Integer.MAX_VALUE);
    if (length > segment) {
      return Optional.of(new InSegments(predictor, input, segment));
    }
    Reach reach = network.reach().getFirst();
    int declared = network.model().input().shape().get(1);
    if (!reach.isBounded()) {
      return length > declared && predictor.canStream()
          ? Optional.of(new Streamed(predictor, input))
          : Optional.empty();
    }
    Chunks tight = Chunks.of(reach, 1);
    long margins = tight.before() + tight.after();
    long width = Math.max(SHORTEST_CHUNK, MARGINS_PER_CHUNK * margins);
    if (length == declared || length <= 2 * (width + reach.period()) || !predictor.isLocal()) {
      return Optional.empty();
    }
    Chunks chunks = Chunks.of(reach, width - margins);
    Shape chunk = network.model().input().shape().with(1, (int) chunks.width(length));
    return Optional.of(new InChunks(predictor, input, chunks, predictor.outputShape(chunk)));
  }

  /** Makes the plans that a long recording would need. */
  static void planLong(Predictor predictor) {
    Node declared = predictor.network().trace().input();
    Recording silence =
        Recording.of(
            (long) LONG * predictor.network().reach().getFirst().period(),
            (from, to) ->
                Tensor.builder(
                        Shape.of(1, declared.shape().get(0), (int) (to - from)),
                        declared.domain(),
                        predictor.settings().precision())
                    .build());
    of(predictor, silence).ifPresent(PredictedRecording::plan);
  }

  /** Plans what its construction has not. */
  void plan() {}

  /** Runs batches of overlapping chunks, so that one plan serves and every core has work. */
  private static final class InChunks extends PredictedRecording {
    /** It is not taken from the threads, since the size of a batch decides the rounding. */
    private static final int FEWEST_ROWS = 4;

    private final Chunks chunks;
    private final Shape chunkOutput;
    private final int signals;
    private final int perBatch;

    /** The latest batches, since a reader that has margins of its own steps back. */
    private final Outputs[] latest = new Outputs[2];

    private final ReusedTensor instants;
    private final ReusedTensor cut;
    private final int channels;
    private boolean isWarm;

    /** The outputs of one batch after another. */
    private final class Outputs {
      private final ReusedTensor memory =
          new ReusedTensor(
              predictor.network().trace().output().domain(), predictor.settings().precision());
      private long number;
      private @Nullable Tensor values;

      Tensor of(long wanted) {
        if (values == null || number != wanted) {
          values = null;
          warmUpIfLong();
          values = predict(batch(wanted), memory);
          number = wanted;
        }
        return values;
      }
    }

    InChunks(Predictor predictor, Recording input, Chunks chunks, Shape chunkOutput) {
      super(predictor, input);
      this.chunks = chunks;
      this.chunkOutput = chunkOutput;
      Tensor first = input.read(0, 1);
      Shape instant = first.shape();
      instants = new ReusedTensor(first.domain(), first.precision());
      cut = new ReusedTensor(first.domain(), first.precision());
      Arrays.setAll(latest, _ -> new Outputs());
      channels = instant.get(1);
      signals = instant.get(0);
      long numbers = chunks.width(input.length()) * Math.max(chunkOutput.get(0), instant.get(1));
      long rows = Math.max(FEWEST_ROWS, NUMBERS_PER_BATCH / numbers);
      perBatch = (int) Math.max(1, rows / signals);
    }

    @Override
    void plan() {
      predictor.plan(chunkInput(), perBatch * signals);
    }

    private Shape chunkInput() {
      return Shape.of(channels, (int) chunks.width(input.length()));
    }

    @Override
    public long length() {
      return chunkOutput.get(1)
          + chunks.outputsBefore(input.length() - chunks.width(input.length()));
    }

    @Override
    public Tensor read(long from, long to) {
      Tensor.Builder result = predictor.room(shape(from, to));
      read(from, to, result);
      return result.build();
    }

    private Shape shape(long from, long to) {
      return Shape.of(signals, chunkOutput.get(0), Math.toIntExact(to - from));
    }

    @Override
    public void read(long from, long to, Tensor.Builder result) {
      PreparedCall.requireRoom(
          result, shape(from, to), predictor.network().trace().output().domain());
      int rows = signals * chunkOutput.get(0);
      int count = (int) (to - from);
      Range wanted = new Range(from, to);
      for (Chunk chunk : chunks.covering(inputsAt(wanted), input.length())) {
        long number = chunk.number() / perBatch;
        Tensor batch = latest[(int) (number % latest.length)].of(number);
        int firstRow = (int) (chunk.number() % perBatch) * rows;
        for (Range valid : chunk.valid()) {
          long first = chunks.outputsBefore(valid.from());
          long end = valid.to() == input.length() ? length() : chunks.outputsBefore(valid.to());
          Range kept = new Range(first, end).within(wanted);
          long offset = chunks.outputsBefore(chunk.offset(valid.from())) + kept.from() - first;
          for (int row = 0; row < rows && kept.length() > 0; row++) {
            int source = (firstRow + row) * chunkOutput.get(1) + (int) offset;
            result.write(
                row * count + (int) (kept.from() - from), batch, source, (int) kept.length());
          }
        }
      }
    }

    /** The whole strides at which outputs lie. Those past the input's end go with its last. */
    private Range inputsAt(Range outputs) {
      long last = (input.length() - 1) / chunks.period();
      return new Range(
          Math.min(last, outputs.from() / chunks.outputs()) * chunks.period(),
          Math.min(input.length(), Math.ceilDiv(outputs.to(), chunks.outputs()) * chunks.period()));
    }

    private Tensor batch(long number) {
      long end = Math.min(chunks.count(input.length()), (number + 1) * perBatch);
      List<Chunk> some =
          LongStream.range(number * perBatch, end)
              .mapToObj(each -> chunks.get(each, input.length()))
              .toList();
      int width = some.getFirst().width();
      return cut.fill(
          Shape.of(some.size() * signals, channels, width),
          room -> Chunks.read(some, width, this::readInput, (_, _) -> room));
    }

    /** Compiling takes less long with the cores to itself, and a long recording repays the wait. */
    private void warmUpIfLong() {
      if (!isWarm && chunks.count(input.length()) >= (long) MANY_BATCHES * perBatch) {
        isWarm = true;
        plan();
        try (CompiledNetwork plan =
            predictor.lease(new CompiledNetwork.Key(chunkInput(), Mode.PREDICTION))) {
          plan.executable().warmUp();
        }
      }
    }

    private Tensor readInput(long from, long to) {
      return instants.fill(
          Shape.of(signals, channels, (int) (to - from)), room -> input.read(from, to, room));
    }

    private Tensor predict(Tensor batch, ReusedTensor memory) {
      CompiledNetwork.Key key = new CompiledNetwork.Key(batch.shape().from(1), Mode.PREDICTION);
      return memory.fill(
          chunkOutput.prepend(batch.shape().get(0)),
          room -> predictor.run(key, Batch.of(List.of(batch)), List.of(room)));
    }
  }

  /** Runs a recurrence from the start, and again if a reader steps back. */
  private static final class Streamed extends PredictedRecording {
    private final long length;
    private final StreamPlans plans;
    private final BlockRunner runner;
    private List<Tensor> held = new ArrayList<>();
    private long heldFrom;
    private long heldTo;

    Streamed(Predictor predictor, Recording input) {
      super(predictor, input);
      plans = predictor.streamPlans();
      runner = new BlockRunner(plans, input.read(0, 1).shape().get(0));
      length = predictor.network().outputLength(input.length());
    }

    @Override
    public long length() {
      return length;
    }

    @Override
    public Tensor read(long from, long to) {
      if (from < heldFrom) {
        runner.reset();
        held = new ArrayList<>();
        heldFrom = heldTo = 0;
      }
      while (heldTo < to || held.isEmpty()) {
        if (heldTo <= from) {
          held.clear();
          heldFrom = heldTo;
        }
        held.add(next());
        heldTo += held.getLast().shape().get(2);
      }
      Tensor rest =
          Tensor.concat(2, held).slice(2, (int) (from - heldFrom), (int) (heldTo - heldFrom));
      held = new ArrayList<>(List.of(rest));
      heldFrom = from;
      return to == heldTo ? rest : rest.slice(2, 0, (int) (to - from));
    }

    /** The outputs of the head, of the longest block or of the rest, so three plans will do. */
    private Tensor next() {
      long start = runner.taken();
      long end = start + (start < plans.headLength() ? plans.headLength() : plans.longest());
      return end <= input.length()
          ? runner.push(input.read(start, end), BlockRunner.Repairs.NONE)
          : runner.finishWith(input.read(start, input.length()));
    }
  }

  /** Runs each segment alone, as training did. A short last one starts early, to be as long. */
  private static final class InSegments extends PredictedRecording {
    private final int segment;

    InSegments(Predictor predictor, Recording input, int segment) {
      super(predictor, input);
      this.segment = segment;
    }

    @Override
    void plan() {
      predictor.plan(predictor.network().trace().input().shape().with(1, segment), 1);
    }

    @Override
    public long length() {
      return input.length();
    }

    @Override
    public Tensor read(long from, long to) {
      List<Tensor> pieces = new ArrayList<>();
      long first = from / segment * segment;
      do {
        long end = Math.min(length(), first + segment);
        long start = end - segment;
        Tensor outputs = predictor.whole(input.read(start, end), Mode.PREDICTION);
        pieces.add(
            outputs.slice(
                2, (int) (Math.max(from, first) - start), (int) (Math.min(to, end) - start)));
        first = end;
      } while (first < to);
      return Tensor.concat(2, pieces);
    }
  }
}
