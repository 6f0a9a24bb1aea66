package dev.argand.train.loader;

import com.google.common.collect.Lists;
import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.data.internal.Block;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.data.internal.Recent;
import dev.argand.train.data.internal.Series;
import dev.argand.train.data.internal.Series.Samples;
import dev.argand.train.data.internal.Series.Signal;
import dev.argand.train.graph.Frames;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.Framing.Frame;
import dev.argand.train.settings.Keys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/**
 * A corpus as the rows of a loss's graph: samples, or frames of recordings. They are loaded a pool
 * at a time, and the pools depend on the data, the model and the batch size alone.
 */
public final class DataLoader {
  /** A recurrence keeps a state for each frame of a pool. */
  private static final int LEAST_NUMBERS_PER_STATE = Stack.POOL_NUMBERS / 4096;

  /** Some rows of a stack, which are in memory together. */
  record Pool(Stack stack, List<Range> ranges) {
    int rows() {
      return (int) ranges.stream().mapToLong(Range::length).sum();
    }
  }

  public final Levels inputs = new Levels();
  public final Levels targets = new Levels();

  private final Corpus corpus;
  private final int batch;
  private final Optional<FreshBatches> fresh;
  private final List<Stack> stacks = new ArrayList<>();
  private final Recent<Pool, List<Tensor>> loaded =
      new Recent<>(pool -> pool.stack.reader().apply(pool.ranges), tensors -> tensors);
  private final List<Supplier<FrameSequence>> sequences = new ArrayList<>();
  private final List<Integer> sizes = new ArrayList<>();

  /** Reads the data once, to measure them. */
  public DataLoader(Corpus corpus, Problem problem) {
    this(corpus, problem, Optional.empty());
  }

  /** With fresh batches, the corpus is only a sample of them. */
  DataLoader(Corpus corpus, Problem problem, Optional<FreshBatches> fresh) {
    if (fresh.isPresent() && corpus.isRecorded()) {
      throw new ArgandException(
          "a generator must give samples [n, channels, instants], not a recording");
    }
    this.fresh = fresh;
    this.corpus = corpus;
    this.batch = problem.settings().get(Keys.BATCH);
    if (corpus.isRecorded()) {
      frame(problem);
    } else {
      corpus.series().forEach(series -> stacks.add(Stack.of((Samples) series)));
    }
    stacks.forEach(stack -> pools(stack).forEach(pool -> sizes.add((int) pool.length())));
    for (Series series : corpus.series()) {
      for (Block block : series.blocks()) {
        inputs.add(block.input(), block.recording());
        targets.add(block.target(), block.recording());
      }
    }
  }

  private void frame(Problem problem) {
    Frames frames = Frames.of(problem);
    Framing framing = new Framing(problem, frames);
    List<List<Frame>> byRecording =
        corpus.series().stream().map(series -> framing.of((Signal) series)).toList();
    if (frames.isRecurrent()) {
      List<Frame> all = joined(byRecording);
      long numbers = framing.numbers(all.getFirst().width()) + 4L * frames.stateSize();
      Recent<Range, FrameSequence> recent =
          new Recent<>(
              pool ->
                  new FrameSequence(
                      all.subList((int) pool.from(), (int) pool.to()), framing, frames.stateSize()),
              FrameSequence::tensors);
      for (Range pool :
          Stack.pools(all.size(), Math.max(numbers, LEAST_NUMBERS_PER_STATE), batch)) {
        sequences.add(() -> recent.get(pool));
        sizes.add((int) pool.length());
      }
      return;
    }
    Map<Integer, List<List<Frame>>> byWidth = new LinkedHashMap<>();
    for (List<Frame> all : byRecording) {
      // Under a stride, the frames of a short last segment may be a little wider.
      int alike = all.size();
      while (all.get(alike - 1).width() != all.getFirst().width()) {
        alike--;
      }
      for (List<Frame> some : List.of(all.subList(0, alike), all.subList(alike, all.size()))) {
        if (!some.isEmpty()) {
          byWidth.computeIfAbsent(some.getFirst().width(), _ -> new ArrayList<>()).add(some);
        }
      }
    }
    byWidth.values().forEach(lists -> stacks.add(Stack.of(joined(lists), framing)));
  }

  private static List<Frame> joined(List<List<Frame>> lists) {
    NavigableMap<Long, List<Frame>> byStart = new TreeMap<>();
    long count = 0;
    for (List<Frame> list : lists) {
      byStart.put(count, list);
      count += list.size();
    }
    return Chunks.view(
        count,
        at -> {
          Map.Entry<Long, List<Frame>> found = byStart.floorEntry((long) at);
          return found.getValue().get((int) (at - found.getKey()));
        });
  }

  public Corpus corpus() {
    return corpus;
  }

  /** How the data were read, in one line. */
  public String description() {
    return corpus.description() + (corpus.isRecorded() ? ", cut into " + rows() + " frame(s)" : "");
  }

  public long rows() {
    return sizes.stream().mapToLong(size -> size).sum();
  }

  /** The batches in an epoch. */
  public long steps() {
    return isRecurrent()
        ? sequences().stream().mapToLong(sequence -> sequence.schedule(batch).size()).sum()
        : sizes.stream().mapToLong(size -> Math.ceilDiv(size, batch)).sum();
  }

  /** Whether the rows are frames that pass on a state; they are then in {@link #sequences}. */
  public boolean isRecurrent() {
    return !sequences.isEmpty();
  }

  /** The pools of recurrent frames in order, each loaded when it is asked for. */
  public List<FrameSequence> sequences() {
    return Lists.transform(sequences, Supplier::get);
  }

  /** The pools of all other rows in order, each loaded when it is asked for. */
  public List<List<Tensor>> pools() {
    List<Pool> all = new ArrayList<>();
    stacks.forEach(
        stack -> pools(stack).forEach(range -> all.add(new Pool(stack, List.of(range)))));
    return Lists.transform(all, this::load);
  }

  /** Those rows in a random order for each epoch, as the batch of each step. */
  public LongFunction<Batch> shuffled(long seed) {
    return fresh.isPresent()
        ? fresh.get()::get
        : new ShuffledBatches(this, stacks, batch, seed)::get;
  }

  List<Range> pools(Stack stack) {
    return Stack.pools(stack.rows(), stack.numbers(), batch);
  }

  List<Tensor> load(Pool pool) {
    return loaded.get(pool);
  }
}
