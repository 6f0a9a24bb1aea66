package dev.argand.onnx.file;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import dev.argand.onnx.file.OnnxGraph.Initializer;
import dev.argand.onnx.file.OnnxGraph.Operation;
import dev.argand.onnx.file.OnnxGraph.Port;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Collects operations, whose values go by name. An operation that is asked for twice is added once.
 * Each goes into the outermost graph that has its inputs, so a scan's body holds only what changes
 * from step to step.
 */
public final class GraphBuilder {
  private record Request(String operator, List<String> inputs, Map<String, ?> attributes) {}

  /** The operations of the main graph, and of each inner one that is being built. */
  private final List<List<Operation>> open = new ArrayList<>(List.of(new ArrayList<>()));

  private final Map<String, Integer> depths = new HashMap<>();
  private final Map<Request, List<String>> added = new HashMap<>();
  private final Map<Initializer, String> initializers = new LinkedHashMap<>();
  private final ElementType real;
  private final Set<String> sameForAllData = new HashSet<>();
  private String label = "";

  /** The depth of the innermost branch, which nothing that reads the data may leave. */
  private int branch;

  private int names;

  /** An empty graph whose real numbers have this type. */
  public GraphBuilder(ElementType real) {
    this.real = real;
  }

  /** The type of its real numbers. */
  public ElementType real() {
    return real;
  }

  /** Says what the next operations are part of. Their names start with it. */
  public void label(String part) {
    label = part;
  }

  /** The result of an operator. */
  public String op(String operator, String... inputs) {
    return op(operator, Map.of(), inputs);
  }

  /** The result of an operator with attributes. */
  public String op(String operator, Map<String, ?> attributes, String... inputs) {
    return results(1, operator, attributes, List.of(inputs)).getFirst();
  }

  /** The results of an operator that has several. */
  public List<String> results(
      int count, String operator, Map<String, ?> attributes, List<String> inputs) {
    boolean hasBody = attributes.values().stream().anyMatch(OnnxGraph.class::isInstance);
    int depth =
        hasBody
            ? open.size() - 1
            : inputs.stream()
                .mapToInt(name -> Math.max(depths.getOrDefault(name, 0), isData(name) ? branch : 0))
                .max()
                .orElse(0);
    return added.computeIfAbsent(
        new Request(operator, inputs, attributes),
        request -> {
          List<String> outputs = IntStream.range(0, count).mapToObj(_ -> fresh(operator)).toList();
          add(depth, request, outputs);
          if (operator.equals("Shape") || (!hasBody && inputs.stream().noneMatch(this::isData))) {
            sameForAllData.addAll(outputs);
          }
          return outputs;
        });
  }

  private boolean isData(String value) {
    return !sameForAllData.contains(value);
  }

  /** The same value under another name. */
  public String rename(String value, String name) {
    add(open.size() - 1, new Request("Identity", List.of(value), Map.of()), List.of(name));
    return name;
  }

  private void add(int depth, Request request, List<String> outputs) {
    outputs.forEach(output -> depths.put(output, depth));
    open.get(depth)
        .add(
            new Operation(
                outputs.getFirst(), request.operator, request.inputs, outputs, request.attributes));
  }

  /** The value with entries of another type. */
  public String cast(String value, ElementType type) {
    return op("Cast", Map.of("to", type.code()), value);
  }

  /** The values joined along an axis. */
  public String concat(int axis, List<String> values) {
    return values.size() == 1
        ? values.getFirst()
        : op("Concat", Map.of("axis", axis), values.toArray(String[]::new));
  }

  /** The value cut into equal halves along an axis. */
  public List<String> halves(int axis, String value) {
    return results(2, "Split", Map.of("axis", axis), List.of(value));
  }

  /** A real scalar. */
  public String number(double value) {
    return reals("", List.of(), _ -> value);
  }

  /** A real array, named after a weight's key if it has one. */
  public String reals(String key, List<Integer> shape, IntToDoubleFunction entry) {
    int size = shape.stream().reduce(1, Math::multiplyExact);
    ByteBuffer bytes = buffer(size, real == ElementType.FLOAT ? Float.BYTES : Double.BYTES);
    for (int at = 0; at < size; at++) {
      if (real == ElementType.FLOAT) {
        bytes.putFloat((float) entry.applyAsDouble(at));
      } else {
        bytes.putDouble(entry.applyAsDouble(at));
      }
    }
    return stored(key, real, shape, bytes);
  }

  /** A whole scalar. */
  public String integer(long value) {
    return stored("", ElementType.INT64, List.of(), buffer(1, Long.BYTES).putLong(value));
  }

  /** A vector of whole numbers. */
  public String integers(long... values) {
    return integers(Longs.asList(values));
  }

  /** A vector of whole numbers. */
  public String integers(List<? extends Number> values) {
    ByteBuffer bytes = buffer(values.size(), Long.BYTES);
    values.forEach(value -> bytes.putLong(value.longValue()));
    return stored("", ElementType.INT64, List.of(values.size()), bytes);
  }

  private static ByteBuffer buffer(int entries, int width) {
    return ByteBuffer.allocate(Math.multiplyExact(entries, width)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private String stored(String key, ElementType type, List<Integer> shape, ByteBuffer bytes) {
    String name =
        initializers.computeIfAbsent(
            new Initializer(type, shape, ByteString.copyFrom(bytes.flip())),
            _ -> (key.isEmpty() ? "constant" : key) + "/" + names++);
    sameForAllData.add(name);
    return name;
  }

  /** A slash cannot be in the name of a model's input or output. */
  private String fresh(String what) {
    return label + "/" + what + "_" + names++;
  }

  /** The real arrays that one of two branches gives; only that one runs. */
  public List<String> choose(
      String condition, Supplier<List<String>> then, Supplier<List<String>> otherwise) {
    int outer = branch;
    branch = open.size();
    OnnxGraph first = inner(0, _ -> then.get());
    OnnxGraph second = inner(0, _ -> otherwise.get());
    branch = outer;
    Map<String, ?> branches = Map.of("then_branch", first, "else_branch", second);
    return results(first.outputs().size(), "If", branches, List.of(condition));
  }

  /** The graph of a scan's body or of a branch; it takes and gives real arrays of any shape. */
  public OnnxGraph inner(int inputs, Function<List<String>, List<String>> body) {
    open.add(new ArrayList<>());
    List<String> arguments = IntStream.range(0, inputs).mapToObj(_ -> fresh("argument")).toList();
    arguments.forEach(argument -> depths.put(argument, open.size() - 1));
    List<String> results =
        body.apply(arguments).stream().map(result -> rename(result, fresh("Identity"))).toList();
    added
        .values()
        .removeIf(outputs -> depths.getOrDefault(outputs.getFirst(), 0) == open.size() - 1);
    return new OnnxGraph(unshaped(arguments), open.removeLast(), unshaped(results))
        .pruned(new HashSet<>());
  }

  private List<Port> unshaped(List<String> values) {
    return values.stream().map(name -> new Port(name, real, Collections.emptyList())).toList();
  }

  /** The file, with just what the outputs need. */
  public byte[] toFile(List<Port> inputs, List<Port> outputs, Map<String, String> metadata) {
    Set<String> needed = new HashSet<>();
    OnnxGraph graph = new OnnxGraph(inputs, open.getFirst(), outputs).pruned(needed);
    Map<String, Initializer> kept = new LinkedHashMap<>();
    initializers.forEach((array, name) -> kept.put(name, array));
    kept.keySet().retainAll(needed);
    return Protobuf.model(graph, kept, metadata);
  }
}
