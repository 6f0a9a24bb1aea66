package dev.argand.train.graph;

import com.google.common.cache.CacheBuilder;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import java.lang.ref.WeakReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One computation, compiled for each shape of sample that it meets, with one set of variables. */
public final class CompiledGraph {
  private final Function<List<Tensor>, Executable> compiler;
  private final Map<List<Shape>, Executable> compiled =
      CacheBuilder.newBuilder()
          .maximumSize(1024)
          .softValues()
          .<List<Shape>, Executable>build()
          .asMap();
  private Map<String, Tensor> waiting;
  private @Nullable Executable current;
  private WeakReference<List<Tensor>> selected = new WeakReference<>(List.of());
  private List<Tensor.Builder> outputs = List.of();
  private int room;

  public CompiledGraph(Function<List<Tensor>, Executable> compiler, Map<String, Tensor> values) {
    this.compiler = compiler;
    this.waiting = values;
  }

  /** The executable for these data, holding the present variables. */
  @SuppressWarnings("ReferenceEquality") // Meeting the same pool again must cost nothing.
  public Executable select(List<Tensor> data) {
    if (current != null && selected.get() == data) {
      return current;
    }
    List<Shape> shapes = data.stream().map(each -> each.shape().from(1)).toList();
    Executable next = compiled.computeIfAbsent(shapes, _ -> compiler.apply(data));
    if (next != current) {
      Map<String, Tensor> values = variables();
      current = next;
      waiting = Map.of();
      room = 0;
      set(values);
    }
    selected = new WeakReference<>(data);
    return next;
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
