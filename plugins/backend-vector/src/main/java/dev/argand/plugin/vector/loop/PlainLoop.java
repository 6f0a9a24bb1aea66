package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.Steps;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.loop.LoopSpec.Level;
import dev.argand.plugin.vector.plain.Blocks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The plain form of a fused loop. It takes as many vectors as fill a register, from one row or from
 * several, and makes one pass over them for each step. Then it delivers the results. Sums may
 * overlap in memory, so those are delivered vector by vector, in the generated kernel's order.
 */
final class PlainLoop implements Kernel.Code {
  /** A load of a stream into a register, or an operation on registers. */
  private sealed interface Pass {}

  private record Load(int register, int stream) implements Pass {}

  private record Compute(int register, Blocks.Operation<Object> operation, int a, int b, int c)
      implements Pass {}

  private record Constant(int register, double number) {}

  /**
   * A result.
   *
   * @param value its register, or that of its first factor
   * @param factor the register of its second factor, if it is a running sum of products; else −1
   * @param sum the register of its running sum, unless its level is that of a vector
   */
  private record Output(
      int stream, Loop.Mode mode, Level level, boolean reduces, int value, int factor, int sum) {
    boolean isMax() {
      return mode == Loop.Mode.MAX;
    }

    double neutral() {
      return isMax() ? Double.NEGATIVE_INFINITY : 0;
    }
  }

  /** A call's arguments, and the rows, vectors and lanes of it that are being worked on. */
  private static final class Window {
    static final Object[] NO_ARRAYS = {};

    Object[] arrays = NO_ARRAYS;
    int[] steps = {};
    int[] strides = {};
    int[] starts = {};
    int row;
    int rows;
    int vector;
    int vectors;
    int laneFrom;
    int laneTo;

    Window open(Object[] arrays, int[] steps, int[] strides, int[] starts) {
      this.arrays = arrays;
      this.steps = steps;
      this.strides = strides;
      this.starts = starts;
      return this;
    }

    /** A thread keeps its window, which must not keep a closed executable's memory. */
    void close() {
      arrays = NO_ARRAYS;
    }

    Object array(LoopSpec.Stream stream) {
      return arrays[stream.array()];
    }

    /** Where a stream has the first vector of one of the window's rows. */
    int address(int stream, int index) {
      return starts[stream] + (row + index) * strides[stream] + vector * steps[stream];
    }
  }

  private static final ThreadLocal<Window> WINDOWS = ThreadLocal.withInitial(Window::new);

  private final Blocks<Object> blocks;
  private final int lanes;
  private final boolean masked;
  private final LoopSpec.Stream[] streams;
  private final Constant[] constants;
  private final Pass[] passes;

  /** The results that replace what is in memory, and those that are combined with it at once. */
  private final Output[] stores;

  private final Output[] updates;
  private final Output[] runningSums;

  /** The first register is spare. */
  private int registerCount = 1;

  PlainLoop(LoopSpec spec) {
    blocks = Blocks.of(spec.species().precision());
    lanes = spec.species().lanes();
    masked = spec.masked();
    streams = spec.streams().toArray(new LoopSpec.Stream[0]);
    List<Constant> filled = new ArrayList<>();
    List<Pass> computed = new ArrayList<>();
    int[] registers = allocate(spec, filled, computed);
    constants = filled.toArray(new Constant[0]);
    passes = computed.toArray(new Pass[0]);
    List<Output> replacing = new ArrayList<>();
    List<Output> updating = new ArrayList<>();
    List<Output> running = new ArrayList<>();
    for (int result : deliveryOrder(spec)) {
      Output output = output(spec, result, registers);
      (output.mode == Loop.Mode.SET ? replacing : output.level == Level.VECTOR ? updating : running)
          .add(output);
    }
    stores = replacing.toArray(new Output[0]);
    updates = updating.toArray(new Output[0]);
    runningSums = running.toArray(new Output[0]);
  }

  /** Gives each step a register. Constants keep theirs; others are reused, to stay in cache. */
  private int[] allocate(LoopSpec spec, List<Constant> filled, List<Pass> computed) {
    int[] lastUse = spec.lastUses();
    int[] registers = new int[lastUse.length];
    Deque<Integer> free = new ArrayDeque<>();
    for (int index = 0; index < registers.length; index++) {
      Steps.Step step = spec.steps().get(index);
      boolean isConstant = step.operator() == Operator.CONSTANT;
      int register = isConstant || free.isEmpty() ? registerCount++ : free.pop();
      registers[index] = register;
      if (isConstant) {
        filled.add(new Constant(register, step.constant()));
        lastUse[index] = -1;
      } else if (step.operator() == Operator.LOAD) {
        computed.add(new Load(register, step.a()));
      } else {
        computed.add(
            new Compute(
                register,
                blocks.operation(step.operator()),
                registers[step.a()],
                registers[step.b()],
                registers[step.c()]));
      }
      for (int argument : spec.arguments(index)) {
        if (lastUse[argument] == index) {
          lastUse[argument] = -1;
          free.push(registers[argument]);
        }
      }
    }
    return registers;
  }

  /** Late results come after the others, and those whose lanes are reduced come last. */
  private int[] deliveryOrder(LoopSpec spec) {
    int[] order = new int[spec.results().size()];
    for (int rank = 0, placed = 0; placed < order.length; rank++) {
      for (int result = 0; result < order.length; result++) {
        boolean late =
            spec.results().get(result).late() && spec.resultLevel(result) == Level.VECTOR;
        boolean reduces = !streams[streams.length - order.length + result].fillsLanes();
        if (rank == (reduces ? 2 : 0) + (late ? 1 : 0)) {
          order[placed++] = result;
        }
      }
    }
    return order;
  }

  private Output output(LoopSpec spec, int index, int[] registers) {
    LoopSpec.Result result = spec.results().get(index);
    Steps.Step step = spec.steps().get(result.step());
    int stream = streams.length - spec.results().size() + index;
    Level level = spec.resultLevel(index);
    boolean products = spec.sumsProducts(index);
    return new Output(
        stream,
        result.mode(),
        level,
        !streams[stream].fillsLanes(),
        registers[products ? step.a() : result.step()],
        products ? registers[step.b()] : -1,
        level == Level.VECTOR ? -1 : registerCount++);
  }

  @Override
  public void run(
      Object arrays,
      Object second,
      Object third,
      Object scratch,
      int[] steps,
      int[] strides,
      int[] call) {
    Object[] registers = blocks.registers(registerCount);
    int rows = call[streams.length + LoopSpec.ROWS];
    int vectors = call[streams.length + LoopSpec.VECTORS];
    int width = Math.min(vectors, Blocks.LENGTH / lanes);
    int height = Math.min(rows, Blocks.LENGTH / lanes / width);
    Window window = WINDOWS.get().open((Object[]) arrays, steps, strides, call);
    window.laneFrom = masked ? call[streams.length + LoopSpec.LANE_FROM] : 0;
    window.laneTo = masked ? call[streams.length + LoopSpec.LANE_TO] : lanes;
    for (Constant constant : constants) {
      blocks.fill(registers[constant.register], 0, height * width * lanes, constant.number);
    }
    for (Output output : runningSums) {
      blocks.fill(registers[output.sum], 0, lanes, output.neutral());
    }
    for (window.row = 0; window.row < rows; window.row += height) {
      window.rows = Math.min(height, rows - window.row);
      for (window.vector = 0; window.vector < vectors; window.vector += width) {
        window.vectors = Math.min(width, vectors - window.vector);
        compute(window, registers);
        deliver(window, registers, window.vector + width >= vectors);
      }
    }
    flush(Level.KERNEL, window, registers, 0);
    window.close();
  }

  private void compute(Window window, Object[] registers) {
    int count = window.rows * window.vectors * lanes;
    for (Pass pass : passes) {
      if (pass instanceof Compute step) {
        step.operation.run(
            registers[step.register],
            registers[step.a],
            registers[step.b],
            registers[step.c],
            count);
      } else if (pass instanceof Load load) {
        load(load.stream, window, registers[load.register]);
      }
    }
  }

  private void load(int stream, Window window, Object register) {
    Object array = window.array(streams[stream]);
    int step = window.steps[stream];
    int length = window.vectors * lanes;
    for (int row = 0; row < window.rows; row++) {
      int at = window.address(stream, row);
      if (step == 0 && (lanes == 1 || !streams[stream].fillsLanes())) {
        blocks.fill(register, row * length, length, blocks.get(array, at));
      } else if (streams[stream].spacing() > 1) {
        for (int to = row * length; to < (row + 1) * length; to += lanes, at += step) {
          blocks.copy(array, at, streams[stream].spacing(), register, to, 1, lanes, 1);
        }
      } else if (streams[stream].fillsLanes()) {
        blocks.copy(array, at, step, register, row * length, lanes, window.vectors, lanes);
      } else {
        for (int to = row * length; to < (row + 1) * length; to += lanes, at += step) {
          blocks.fill(register, to, lanes, blocks.get(array, at));
        }
      }
    }
  }

  private void deliver(Window window, Object[] registers, boolean endsRows) {
    for (int row = 0; row < window.rows; row++) {
      int start = row * window.vectors * lanes;
      for (Output output : stores) {
        store(output.stream, window, registers[output.value], row);
      }
      for (int vector = 0; updates.length > 0 && vector < window.vectors; vector++) {
        for (Output output : updates) {
          int at = window.address(output.stream, row) + vector * window.steps[output.stream];
          update(output, window, registers[output.value], start + vector * lanes, at, registers[0]);
        }
      }
      for (Output output : runningSums) {
        accumulate(output, registers, start, window.vectors);
      }
      if (endsRows) {
        flush(Level.ROW, window, registers, row);
      }
    }
  }

  private void store(int stream, Window window, Object values, int row) {
    Object array = window.array(streams[stream]);
    int spacing = streams[stream].spacing();
    int step = window.steps[stream];
    int from = row * window.vectors * lanes + window.laneFrom;
    int to = window.address(stream, row) + window.laneFrom * spacing;
    int width = window.laneTo - window.laneFrom;
    if (spacing <= 1) {
      blocks.copy(values, from, lanes, array, to, step, window.vectors, width);
      return;
    }
    for (int vector = 0; vector < window.vectors; vector++) {
      blocks.copy(values, from + vector * lanes, 1, array, to + vector * step, spacing, width, 1);
    }
  }

  private void accumulate(Output output, Object[] registers, int start, int vectors) {
    Object sums = registers[output.sum];
    Object values = registers[output.value];
    if (output.factor >= 0) {
      blocks.sumProducts(sums, values, registers[output.factor], start, vectors, lanes);
    } else {
      for (int vector = 0; vector < vectors; vector++) {
        blocks.combine(output.isMax(), values, start + vector * lanes, sums, 0, lanes);
      }
    }
  }

  /** Moves the running sums of a level to memory, and starts them again. */
  private void flush(Level level, Window window, Object[] registers, int row) {
    for (Output output : runningSums) {
      if (output.level == level) {
        Object sums = registers[output.sum];
        // As in the generated kernel, the neutral number comes in once more, and makes 0 of −0.
        blocks.fill(sums, lanes, lanes, output.neutral());
        blocks.combine(output.isMax(), sums, lanes, sums, 0, lanes);
        update(output, window, sums, 0, window.address(output.stream, row), registers[0]);
        blocks.fill(sums, 0, lanes, output.neutral());
      }
    }
  }

  /** Combines the lanes that count of one vector with what is in memory. */
  private void update(Output output, Window window, Object values, int from, int at, Object spare) {
    Object array = window.array(streams[output.stream]);
    int spacing = streams[output.stream].spacing();
    int first = window.laneFrom;
    int count = window.laneTo - first;
    if (output.reduces) {
      blocks.fill(spare, 0, lanes, output.neutral());
      blocks.copy(values, from + first, spare, first, count);
      blocks.set(spare, 0, blocks.reduce(output.isMax(), spare, 0, lanes));
      blocks.combine(output.isMax(), spare, 0, array, at, 1);
    } else if (spacing > 1) {
      blocks.copy(array, at + first * spacing, spacing, spare, 0, 1, count, 1);
      blocks.combine(output.isMax(), values, from + first, spare, 0, count);
      blocks.copy(spare, 0, 1, array, at + first * spacing, spacing, count, 1);
    } else {
      blocks.combine(output.isMax(), values, from + first, array, at + first, count);
    }
  }
}
