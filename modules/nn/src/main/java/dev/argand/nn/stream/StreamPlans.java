package dev.argand.nn.stream;

import com.google.common.cache.CacheBuilder;
import dev.argand.core.Precision;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.plugin.Reach;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The few plans that serve blocks of any length, compiled when they are first needed. All streams
 * of a predictor share them, from any thread.
 */
public final class StreamPlans {
  /** Compiles a graph with the network's weights. */
  public interface Compiler {
    /** The result shares the weights of {@code sibling} if it can. */
    Executable compile(Graph graph, Optional<Executable> sibling);
  }

  /** The part of a signal that a plan is for, as in {@link BlockGraphs}. */
  enum Kind {
    HEAD,
    BLOCK,
    TAIL,
    WHOLE
  }

  /** A graph, compiled. */
  record Plan(Graph graph, Executable executable) {
    int outputs() {
      return graph.outputs().getFirst().shape().get(1);
    }
  }

  private record Key(Kind kind, int length) {}

  /** About the lanes of a vector, so that fewer instants would cost as much. */
  private static final int SHORT_BLOCK = 16;

  private static final int[] BLOCKS = {1, SHORT_BLOCK, 64, 256, 1024};

  /** A signal can end at any length, so only the latest plans for ends are kept. */
  private static final int ENDS = 32;

  private final BlockGraphs graphs;
  private final Compiler compiler;
  private final Precision precision;
  private final int[] lengths;
  private final int shortLength;
  private final int headLength;
  private final Map<Key, Optional<Plan>> steps = new ConcurrentHashMap<>();
  private final Map<Key, Optional<Plan>> ends =
      CacheBuilder.newBuilder().maximumSize(ENDS).<Key, Optional<Plan>>build().asMap();
  private volatile @Nullable Executable first;
  private volatile boolean isWarm;

  /**
   * Compiles nothing yet.
   *
   * @param declared the model's own length, which limits the blocks where the graph grows with them
   */
  public StreamPlans(BlockGraphs graphs, int declared, Precision precision, Compiler compiler) {
    this.graphs = graphs;
    this.compiler = compiler;
    this.precision = precision;
    Reach reach = graphs.reach();
    int longest = graphs.runsOnScans() ? Integer.MAX_VALUE : Math.max(SHORT_BLOCK, declared);
    lengths =
        IntStream.of(BLOCKS)
            .filter(length -> length <= longest)
            .map(reach::wholeStrides)
            .distinct()
            .toArray();
    shortLength = reach.wholeStrides(SHORT_BLOCK);
    // So a caller's blocks of a round length stay in step with the plans.
    headLength = Math.ceilDiv(graphs.context(), shortLength) * shortLength;
  }

  /** The graphs that it compiles. */
  public BlockGraphs graphs() {
    return graphs;
  }

  Precision precision() {
    return precision;
  }

  /** How many lengths of block have a plan. */
  int blocks() {
    return lengths.length;
  }

  /** One of those lengths, in rising order. The first is one stride. */
  int length(int block) {
    return lengths[block];
  }

  /** The longest of them. */
  public int longest() {
    return lengths[lengths.length - 1];
  }

  /** Of the blocks that are worth a plan's run, the shortest. */
  int shortLength() {
    return shortLength;
  }

  /** The instants of the head; 0 if there is none. */
  public int headLength() {
    return headLength;
  }

  /** Empty for a tail that gives no outputs. */
  Optional<Plan> plan(Kind kind, int length) {
    boolean isEnd = kind == Kind.TAIL || kind == Kind.WHOLE;
    return (isEnd ? ends : steps)
        .computeIfAbsent(new Key(kind, length), key -> graph(key).map(this::compile));
  }

  private Optional<Graph> graph(Key key) {
    return switch (key.kind) {
      case HEAD -> Optional.of(graphs.head(key.length));
      case BLOCK -> Optional.of(graphs.block(key.length));
      case TAIL -> graphs.tail(key.length);
      case WHOLE -> Optional.of(graphs.whole(key.length));
    };
  }

  private synchronized Plan compile(Graph graph) {
    Executable executable = compiler.compile(graph, Optional.ofNullable(first));
    if (first == null) {
      first = executable;
    }
    return new Plan(graph, executable);
  }

  /** The executables so far. */
  List<Executable> executables() {
    return Stream.of(steps, ends)
        .flatMap(plans -> plans.values().stream())
        .flatMap(Optional::stream)
        .map(Plan::executable)
        .toList();
  }

  /** Whether every plan has been brought to full speed. */
  public boolean isWarm() {
    return isWarm;
  }

  void markWarm() {
    isWarm = true;
  }
}
