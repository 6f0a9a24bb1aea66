package dev.argand.nn.stream;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.internal.Carries;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.stream.Recipe.Read;
import dev.argand.nn.stream.Window.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * The graphs that run a network block by block. Each takes a block and the {@link #state}, and
 * gives outputs and then the next state.
 *
 * <p>The network is traced as usual, on a window that holds the block after enough {@link #context}
 * for every output that the block settles. So layers pad, stride and join as they always do, and
 * need to know nothing of streams. The graph is then cut down to those outputs. Where a layer reads
 * positions of another that an earlier block computed, they come from the state:
 *
 * <pre>
 *                     context    block
 * input               . . . h h  N N N N       h  history, in the state
 * conv, kernel 3      . . . h h  N N N N       N  computed for this block
 * conv, kernel 3      . . . . .  N N N N       .  not needed
 * </pre>
 *
 * <p>Only the signal's true ends meet any padding. They have graphs of their own: the {@link #head}
 * makes the first state, and the {@link #tail} gives the outputs that waited for more.
 */
public final class BlockGraphs {
  private final Window.Source source;
  private final Reach reach;
  private final int context;
  private final Map<String, History> histories = new LinkedHashMap<>();

  // The inputs that make up the state, by the name of a recurrence and of a stage.
  private final Map<String, Node> carried = new LinkedHashMap<>();
  private final Map<String, Node> kept = new LinkedHashMap<>();
  private final Window sample;

  /**
   * Finds the state.
   *
   * @param reach what an output reads, less the past that recurrences carry; it has limits
   */
  public BlockGraphs(Window.Source source, Reach reach) {
    this.source = source;
    this.reach = reach;
    Chunks margins = Chunks.of(reach, 1);
    context =
        reach.equals(Reach.POINT)
            ? 0
            : Math.toIntExact(margins.before() + margins.after() + reach.period());
    sample = window(reach.period(), false);
    findHistories();
    sample.recurrences().forEach((name, each) -> carried.put(name, newState(each.before())));
    histories.forEach((name, history) -> {
      if (!history.isEmpty()) {
        Stage stage = stage(sample, name);
        kept.put(name, newState(history.after(stage, 0).of(stage.value())));
      }
    });
  }

  private Node newState(Node like) {
    return Node.input("state_" + (carried.size() + kept.size()), like.shape(), like.domain());
  }

  /**
   * A stage is computed no further than its readers need, so a delay that aligns two branches lies
   * in the history of what they share. The end may read further back than a block, as a reflection
   * does.
   */
  private void findHistories() {
    int stride = reach.period();
    explore(
        sample,
        blockResults(sample, stride),
        (name, wanted) -> {
          Stage stage = stage(sample, name);
          int settled = stage.settled(context);
          int to =
              stage.isEager()
                  ? settled
                  : Math.clamp(wanted.to() - stage.advance(stride), 0, settled);
          histories.put(name, new History(to, to).backTo(wanted));
          return to + stage.advance(stride);
        });
    for (int rest = 0; context > 0 && rest < stride; rest += Math.max(1, stride - 1)) {
      Window end = window(rest, true);
      explore(
          end,
          lastOutputs(end, settled(context)),
          (name, wanted) -> {
            histories.computeIfPresent(name, (_, history) -> history.backTo(wanted));
            return stage(end, name).size();
          });
    }
  }

  /** {@code visitor} learns what is wanted of a stage, and says up to where it is computed. */
  private void explore(
      Window window, List<Read> results, BiFunction<String, Span, Integer> visitor) {
    Map<Node, String> names = stageNames(window);
    var _ =
        new Excerpt(
            results,
            (node, wanted) -> {
              String name = names.get(node);
              if (name == null) {
                return Recipe.of(node, wanted);
              }
              Stage stage = stage(window, name);
              int end = visitor.apply(name, History.inTime(stage, wanted));
              History history = histories.get(name);
              return history == null
                  ? Recipe.of(node, wanted)
                  : history.recipe(stage, null, end, wanted);
            });
  }

  /** What an output reads of the signal, less the past that recurrences carry. */
  public Reach reach() {
    return reach;
  }

  /** The inputs that follow the block in every graph; those of recurrences are first. */
  public List<Node> state() {
    List<Node> state = new ArrayList<>(carried.values());
    state.addAll(kept.values());
    return state;
  }

  /** The fewest instants of a {@link #head}; 0 if a state of zeros can take the first block. */
  public int context() {
    return context;
  }

  /** How many of the state's values belong to recurrences, which never forget. */
  int recurrences() {
    return carried.size();
  }

  /** Whether each recurrence is a scan, so that a longer block makes no larger graph. */
  boolean runsOnScans() {
    return sample.recurrences().values().stream()
        .allMatch(each -> each.after().primitive() instanceof Primitive.ScanResult);
  }

  /** A node like the signal, and one like the outputs, in all but length. */
  Window sample() {
    return sample;
  }

  /** How many outputs are settled by so many instants. */
  int settled(int instants) {
    return (int) Carries.settled(reach, instants);
  }

  /** For the signal's first instants: whole strides, and no fewer than the context. */
  Graph head(int length) {
    Window window = fromStart(length, false);
    List<Read> results = new ArrayList<>(List.of(outputs(window, 0, settled(length))));
    results.addAll(nextState(window, length - context));
    return graph(window, window.input(), results, Recipe::of);
  }

  /** For a later block of whole strides. */
  public Graph block(int length) {
    checkArgument(length > 0 && length % reach.period() == 0, "%s are no whole strides", length);
    Window window = window(length, false);
    return continuing(window, length, blockResults(window, length), false);
  }

  /** For the last instants, which may be none. It gives no state. Empty if no outputs are left. */
  Optional<Graph> tail(int length) {
    if (context + length == 0) {
      return Optional.empty();
    }
    Window window = window(length, true);
    return Optional.of(lastOutputs(window, settled(context)))
        .filter(results -> !results.isEmpty())
        .map(results -> continuing(window, length, results, true));
  }

  /** For a whole signal that ended before its head was complete. It gives no state. */
  Graph whole(int length) {
    Window window = fromStart(length, true);
    return graph(window, window.input(), lastOutputs(window, 0), Recipe::of);
  }

  Window fromStart(int length, boolean isLast) {
    return source.trace(new Carries.Streamed(0, length, isLast));
  }

  private Window window(int length, boolean isLast) {
    return source.trace(new Carries.Streamed(context, context + length, isLast));
  }

  private List<Read> blockResults(Window window, int length) {
    List<Read> results =
        new ArrayList<>(List.of(outputs(window, settled(context), settled(context + length))));
    results.addAll(nextState(window, length));
    return results;
  }

  /** The state once the window has had so many instants after its context. */
  List<Read> nextState(Window window, int instants) {
    List<Read> state = new ArrayList<>();
    window.recurrences().values().forEach(each -> state.add(new Read(each.after(), Span.ALL)));
    for (String name : kept.keySet()) {
      Stage stage = stage(window, name);
      state.add(
          new Read(stage.value(), requireNonNull(histories.get(name)).after(stage, instants)));
    }
    return state;
  }

  /** The stages that have a history, in the order of the state. */
  List<Stage> keptStages(Window window) {
    return kept.keySet().stream().map(name -> stage(window, name)).toList();
  }

  private static Read outputs(Window window, int from, int to) {
    return new Read(window.output(), Span.inTime(window.output(), from, to));
  }

  private static List<Read> lastOutputs(Window window, int from) {
    int to = window.output().shape().get(1);
    return from < to ? List.of(outputs(window, from, to)) : List.of();
  }

  /** A graph that takes the context from the state. A block of no instants has one, unread. */
  private Graph continuing(Window window, int length, List<Read> results, boolean isLast) {
    Node signal = window.input();
    Node block = Node.input("block", signal.shape().with(1, Math.max(1, length)), signal.domain());
    Map<Node, String> names = stageNames(window);
    return graph(
        window,
        block,
        results,
        (node, wanted) -> {
          String name = names.get(node);
          History history = histories.get(name);
          if (name == null || history == null || (history.isEmpty() && !node.equals(signal))) {
            return Recipe.of(node, wanted);
          }
          Stage stage = stage(window, name);
          int end = isLast ? stage.size() : history.to() + stage.advance(length);
          Recipe recipe = history.recipe(stage, kept.get(name), end, wanted);
          return node.equals(signal)
              ? new Recipe(
                  List.of(), _ -> recipe.make().apply(length > 0 ? List.of(block) : List.of()))
              : recipe;
        });
  }

  private Graph graph(Window window, Node block, List<Read> results, Excerpt.Rules rules) {
    Map<Node, Node> given = new HashMap<>();
    window
        .recurrences()
        .forEach((name, each) -> given.put(each.before(), requireNonNull(carried.get(name))));
    Excerpt excerpt =
        new Excerpt(
            results,
            (node, wanted) -> {
              Node state = given.get(node);
              return state == null
                  ? rules.recipe(node, wanted)
                  : new Recipe(List.of(), _ -> wanted.of(state));
            });
    List<Node> inputs = state();
    inputs.addFirst(block);
    return new Graph(inputs, excerpt.build().stream().map(each -> batched(each, block)).toList());
  }

  /** A few outputs may read no input at all, as between the taps of an upsampling. */
  private static Node batched(Node result, Node block) {
    return result.isBatched()
        ? result
        : Node.map("where(re(any) < 0, z, z)", Map.of("z", result, "any", block.sumAll()));
  }

  /** A container's output is often its last layer's too. It goes by the first name. */
  private static Map<Node, String> stageNames(Window window) {
    Map<Node, String> names = new HashMap<>();
    window.stages().forEach((name, stage) -> names.putIfAbsent(stage.value(), name));
    return names;
  }

  private static Stage stage(Window window, String name) {
    return requireNonNull(window.stages().get(name));
  }
}
