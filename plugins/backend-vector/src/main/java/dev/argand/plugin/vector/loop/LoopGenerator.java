package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.Steps;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.plugin.vector.codegen.Emitter;
import dev.argand.plugin.vector.codegen.Emitter.Array;
import dev.argand.plugin.vector.codegen.Emitter.Counter;
import dev.argand.plugin.vector.codegen.Emitter.Int;
import dev.argand.plugin.vector.codegen.Emitter.Table;
import dev.argand.plugin.vector.codegen.Emitter.Value;
import dev.argand.plugin.vector.loop.LoopSpec.Level;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the kernel of a {@link LoopSpec}. Each load and each sum sits in the outermost loop it
 * can.
 */
final class LoopGenerator {

  private record Reduction(Operator operator, Array array) {}

  private final LoopSpec spec;
  private final Emitter code;
  private final List<LoopSpec.Stream> streams;
  private final int firstStore;
  private final Map<Integer, Array> arrays = new HashMap<>();
  private final Array scratch;
  private final SpacedLanes spaced;
  private final Counter[] starts;
  private final Int[] steps;
  private final Value[] values;
  private final Value[] numbers;
  private final Value[] sums;
  private final @Nullable Value mask;
  private final List<Reduction> unreduced = new ArrayList<>();
  private Int position = Int.of(0);

  LoopGenerator(LoopSpec spec, Emitter code) {
    this.spec = spec;
    this.code = code;
    streams = spec.streams();
    firstStore = streams.size() - spec.results().size();
    streams.forEach(stream -> arrays.computeIfAbsent(stream.array(), code::listed));
    scratch = code.scratch();
    spaced = new SpacedLanes(code, spec.species());
    starts = IntStream.range(0, streams.size()).mapToObj(code::argument).toArray(Counter[]::new);
    steps =
        IntStream.range(0, streams.size())
            .mapToObj(stream ->
                spec.streams().get(stream).advance() == LoopSpec.Advance.BY_TABLE
                    ? code.read(Table.FIRST, Int.of(stream))
                    : Int.of(spec.species().lanes()))
            .toArray(Int[]::new);
    values = new Value[spec.steps().size()];
    numbers = new Value[values.length];
    sums = new Value[spec.results().size()];
    mask =
        spec.masked()
            ? code.lanesBetween(
                code.argument(streams.size() + LoopSpec.LANE_FROM),
                code.argument(streams.size() + LoopSpec.LANE_TO))
            : null;
  }

  void emit() {
    Counter rows = code.argument(streams.size() + LoopSpec.ROWS);
    Counter vectors = code.argument(streams.size() + LoopSpec.VECTORS);
    enter(Level.KERNEL);
    code.loop(
        Int.of(0),
        rows,
        Int.of(1),
        _ -> {
          enter(Level.ROW);
          code.loop(
              Int.of(0),
              vectors,
              Int.of(1),
              vector -> {
                position = vector;
                body();
              });
          leave(Level.ROW);
          for (int stream = 0; stream < streams.size(); stream++) {
            if (streams.get(stream).movesByRow()) {
              code.assign(
                  starts[stream], starts[stream].plus(code.read(Table.SECOND, Int.of(stream))));
            }
          }
        });
    leave(Level.KERNEL);
  }

  private void enter(Level level) {
    Map<Operator, Value> neutrals = new EnumMap<>(Operator.class);
    for (int index = 0; index < values.length; index++) {
      Steps.Step step = spec.steps().get(index);
      if (isShared(step) && streams.get(step.a()).level() == level) {
        numbers[index] = code.loadNumber(array(step.a()), address(step.a()));
      }
    }
    for (int result = 0; result < sums.length; result++) {
      if (spec.resultLevel(result) == level) {
        sums[result] = code.copy(neutrals.computeIfAbsent(combiner(result), this::neutral));
      }
    }
  }

  private void leave(Level level) {
    Map<Operator, Value> neutrals = new EnumMap<>(Operator.class);
    for (int result = 0; result < sums.length; result++) {
      if (spec.resultLevel(result) == level) {
        // A running sum is never a call's receiver: without a profile, that call would box it.
        Value neutral = neutrals.computeIfAbsent(combiner(result), this::neutral);
        store(result, code.apply(combiner(result), neutral, sums[result]));
      }
    }
    reduceLanes();
  }

  /** Reduces the vectors that wait in the scratch room; in a loop, which compiles much faster. */
  private void reduceLanes() {
    for (int from = 0, to = 1; from < unreduced.size(); to++) {
      Reduction reduction = unreduced.get(from);
      if (to == unreduced.size() || !unreduced.get(to).equals(reduction)) {
        code.loop(
            Int.of(from),
            Int.of(to),
            Int.of(1),
            index ->
                code.reduceLanes(
                    reduction.operator,
                    scratch,
                    code.counter(waiting(index)),
                    reduction.array,
                    code.read(Table.CALL, index.plus(Int.of(streams.size() + LoopSpec.SPARE)))));
        from = to;
      }
    }
    unreduced.clear();
  }

  private Int waiting(Int index) {
    return index
        .times(Int.of(spec.species().lanes()))
        .plus(Int.of(WorkerMemory.firstAligned(spec.species().precision())));
  }

  private void body() {
    int[] lastUse = spec.lastUses();
    int stored = 0;
    for (int index = 0; index < values.length; index++) {
      evaluate(index);
      for (int argument : new TreeSet<>(spec.arguments(index))) {
        if (lastUse[argument] == index) {
          code.release(values[argument]);
        }
      }
      // Delivering each result as soon as it exists frees its register.
      for (; stored < sums.length && spec.results().get(stored).step() <= index; stored++) {
        if (!spec.results().get(stored).late()) {
          deliver(stored);
        }
      }
    }
    IntStream.range(0, sums.length)
        .filter(result -> spec.results().get(result).late())
        .forEach(this::deliver);
    reduceLanes();
  }

  private void evaluate(int index) {
    Steps.Step step = spec.steps().get(index);
    values[index] =
        switch (step.operator()) {
          case CONSTANT -> code.constant(step.constant());
          case SIN_IF_LARGE, COS_IF_LARGE ->
              code.correctLargeAngles(step.operator(), values[step.a()], values[step.b()], scratch);
          case LOAD ->
              streams.get(step.a()).fillsLanes()
                  ? load(step.a())
                  : streams.get(step.a()).level() == Level.VECTOR
                      ? code.broadcast(array(step.a()), address(step.a()))
                      : code.broadcast(numbers[index]);
          default ->
              code.apply(
                  step.operator(),
                  spec.arguments(index).stream()
                      .map(argument -> values[argument])
                      .toArray(Value[]::new));
        };
  }

  private void deliver(int result) {
    int index = spec.results().get(result).step();
    Steps.Step step = spec.steps().get(index);
    if (spec.resultLevel(result) == Level.VECTOR) {
      store(result, values[index]);
    } else if (spec.sumsProducts(result)) {
      code.assign(
          sums[result],
          code.apply(Operator.MULTIPLY_ADD, values[step.a()], values[step.b()], sums[result]));
    } else {
      code.assign(sums[result], code.apply(combiner(result), values[index], sums[result]));
    }
  }

  private void store(int result, Value value) {
    int stream = firstStore + result;
    boolean replaces = spec.results().get(result).mode() == Loop.Mode.SET;
    if (!streams.get(stream).fillsLanes()) {
      Value counted =
          mask == null
              ? value
              : code.apply(Operator.SELECT, mask, value, neutral(combiner(result)));
      code.store(scratch, waiting(Int.of(unreduced.size())), counted);
      code.setArgument(streams.size() + LoopSpec.SPARE + unreduced.size(), address(stream));
      unreduced.add(new Reduction(combiner(result), array(stream)));
    } else if (replaces && mask == null) {
      write(stream, value);
    } else {
      Value old = load(stream);
      Value merged = replaces ? value : code.apply(combiner(result), old, value);
      write(stream, mask == null ? merged : code.apply(Operator.SELECT, mask, merged, old));
    }
  }

  private Value load(int stream) {
    int spacing = streams.get(stream).spacing();
    return spacing == 1
        ? code.load(array(stream), address(stream))
        : spaced.load(array(stream), address(stream), spacing);
  }

  private void write(int stream, Value value) {
    int spacing = streams.get(stream).spacing();
    if (spacing == 1) {
      code.store(array(stream), address(stream), value);
    } else {
      spaced.store(array(stream), address(stream), spacing, value);
    }
  }

  private Operator combiner(int result) {
    return spec.results().get(result).mode() == Loop.Mode.MAX ? Operator.MAX : Operator.ADD;
  }

  private Value neutral(Operator combiner) {
    return code.constant(combiner == Operator.MAX ? Double.NEGATIVE_INFINITY : 0);
  }

  /** Only plain numbers are loaded ahead: a vector that enters a loop may end up boxed. */
  private boolean isShared(Steps.Step step) {
    return step.operator() == Operator.LOAD && !streams.get(step.a()).fillsLanes();
  }

  private Array array(int stream) {
    return Objects.requireNonNull(arrays.get(streams.get(stream).array()));
  }

  private Int address(int stream) {
    return streams.get(stream).advance() == LoopSpec.Advance.NONE
        ? starts[stream]
        : starts[stream].plus(position.times(steps[stream]));
  }
}
