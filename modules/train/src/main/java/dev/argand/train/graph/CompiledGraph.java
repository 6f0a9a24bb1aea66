package dev.argand.train.graph;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalNotification;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import java.lang.ref.WeakReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One computation, compiled for each shape of sample that it meets, with one set of variables. */
public final class CompiledGraph {
  /** Executables with the same {@code family} share their variables. */
  private record Compiled(Executable executable, int family) {}

  private final Function<List<Tensor>, Graph> builder;
  private final Function<Graph, Executable> compiler;
  private int families;
  private int family;
  private final Map<List<Shape>, Compiled> compiled =
      CacheBuilder.newBuilder()
          .maximumSize(1024)
          .softValues()
          .<List<Shape>, Compiled>removalListener(CompiledGraph::close)
          .build()
          .asMap();
  private Map<String, Tensor> waiting;
  private @Nullable Executable current;
  private WeakReference<List<Tensor>> selected = new WeakReference<>(List.of());
  private List<Tensor.Builder> outputs = List.of();
  private int room;

  public CompiledGraph(
      Function<List<Tensor>, Graph> builder,
      Function<Graph, Executable> compiler,
      Map<String, Tensor> values) {
    this.builder = builder;
    this.compiler = compiler;
    this.waiting = values;
  }

  /** The present executable was used last, so it is never the one that a newcomer evicts. */
  private static void close(RemovalNotification<List<Shape>, Compiled> evicted) {
    Compiled value = evicted.getValue();
    if (value != null && evicted.wasEvicted()) {
      value.executable.close();
    }
  }

  /** The executable for these data, holding the present variables. */
  @SuppressWarnings("ReferenceEquality") // Meeting the same pool again must cost nothing.
  public Executable select(List<Tensor> data) {
    if (current != null && selected.get() == data) {
      return current;
    }
    List<Shape> shapes = data.stream().map(each -> each.shape().from(1)).toList();
    Compiled found = compiled.computeIfAbsent(shapes, _ -> compile(builder.apply(data)));
    Executable next = found.executable;
    if (next != current) {
      Map<String, Tensor> values = found.family == family ? Map.of() : variables();
      family = found.family;
      current = next;
      waiting = Map.of();
      room = 0;
      set(values);
    }
    selected = new WeakReference<>(data);
    return next;
  }

  private Compiled compile(Graph graph) {
    return Optional.ofNullable(current)
        .flatMap(sibling -> sibling.withSharedVariables(graph))
        .map(shared -> new Compiled(shared, family))
        .orElseGet(() -> new Compiled(compiler.apply(graph), ++families));
  }

  /** The outputs, in room that the next run uses again. */
  public List<Tensor.Builder> run(Batch batch) {
    Executable executable = select(batch.inputs());
    if (room < batch.size()) {
      room = batch.size();
      outputs = executable.newOutputs(room);
    }
    executable.run(batch, outputs);
    return outputs;
  }

  /** The outputs of the latest run. */
  public List<Tensor.Builder> outputs() {
    return outputs;
  }

  /** Sets those of the values that the computation has. */
  public void set(Map<String, Tensor> values) {
    Executable executable = current;
    if (executable == null) {
      waiting = new LinkedHashMap<>(waiting);
      waiting.putAll(values);
    } else {
      Set<String> names = executable.variables();
      values.forEach((name, value) -> {
        if (names.contains(name)) {
          executable.set(name, value);
        }
      });
    }
  }

  public Map<String, Tensor> variables() {
    return variables(_ -> true);
  }

  public Map<String, Tensor> variables(Predicate<String> wanted) {
    Executable executable = current;
    Map<String, Tensor> values = new LinkedHashMap<>();
    for (String name :
        new TreeSet<>(executable == null ? waiting.keySet() : executable.variables())) {
      if (wanted.test(name)) {
        values.put(
            name,
            executable == null ? Objects.requireNonNull(waiting.get(name)) : executable.get(name));
      }
    }
    return values;
  }
}
