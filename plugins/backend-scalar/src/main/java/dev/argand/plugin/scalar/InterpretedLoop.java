package dev.argand.plugin.scalar;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Steps;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Plane;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Evaluates a loop in double precision, one step at a time over a run of its longest axis. */
final class InterpretedLoop implements Task {
  private static final int CHUNK = 128;
  private static final ThreadLocal<double[][]> REGISTERS =
      ThreadLocal.withInitial(() -> new double[0][]);

  private final Steps steps;
  private final List<Loop.Store> stores;
  private final List<Access> accesses;
  private final Axes.Axis inner;
  private final Axes outer;

  InterpretedLoop(Loop loop) {
    steps = Steps.of(loop.values());
    stores = loop.stores();
    accesses = Stream.concat(steps.loads().stream(), loop.writes().stream()).toList();
    Axes axes = Axes.of(loop.space(), accesses);
    inner =
        axes.list().reversed().stream()
            .max(Comparator.comparingInt(Axes.Axis::size))
            .orElse(new Axes.Axis(1, new int[accesses.size()]));
    outer = axes.without(inner);
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    if (partition > 0) {
      return;
    }
    if (REGISTERS.get().length < steps.list().size()) {
      REGISTERS.set(new double[steps.list().size()][CHUNK]);
    }
    double[][] registers = REGISTERS.get();
    int[] starts = memory.integers(accesses.size());
    for (int point = 0, points = outer.count(); point < points; point++) {
      for (int done = 0; done < inner.size(); done += CHUNK) {
        for (int index = 0; index < accesses.size(); index++) {
          starts[index] =
              memory.address(accesses.get(index))
                  + outer.offset(index, point)
                  + done * inner.stride(index);
        }
        int count = Math.min(CHUNK, inner.size() - done);
        for (int index = 0; index < steps.list().size(); index++) {
          evaluate(steps.list().get(index), registers, registers[index], count, memory, starts);
        }
        for (int index = 0; index < stores.size(); index++) {
          int access = steps.loads().size() + index;
          store(
              stores.get(index).mode(),
              registers[steps.results().get(index)],
              count,
              plane(memory, access),
              starts[access],
              inner.stride(access));
        }
      }
    }
  }

  private void evaluate(
      Steps.Step step,
      double[][] registers,
      double[] result,
      int count,
      WorkerMemory memory,
      int[] starts) {
    double[] a = registers[step.a()];
    double[] b = registers[step.b()];
    double[] c = registers[step.c()];
    // The operations of a contraction get their own loops, as they take nearly all the time.
    switch (step.operator()) {
      case CONSTANT -> Arrays.fill(result, 0, count, step.constant());
      case LOAD -> {
        Plane plane = plane(memory, step.a());
        for (int i = 0, at = starts[step.a()], stride = inner.stride(step.a());
            i < count;
            i++, at += stride) {
          result[i] = plane.get(at);
        }
      }
      case MULTIPLY -> {
        for (int i = 0; i < count; i++) {
          result[i] = a[i] * b[i];
        }
      }
      case MULTIPLY_ADD -> {
        for (int i = 0; i < count; i++) {
          result[i] = a[i] * b[i] + c[i];
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          result[i] = step.operator().apply(a[i], b[i], c[i]);
        }
      }
    }
  }

  private static void store(
      Loop.Mode mode, double[] values, int count, Plane plane, int at, int stride) {
    double held = 0;
    for (int i = 0; i < count; i++, at += stride) {
      // A running sum stays in double precision.
      held = mode == Loop.Mode.SET || (stride == 0 && i > 0) ? held : plane.get(at);
      held =
          mode == Loop.Mode.SET
              ? values[i]
              : mode == Loop.Mode.ADD ? held + values[i] : Math.max(held, values[i]);
      plane.set(at, held);
    }
  }

  private Plane plane(WorkerMemory memory, int access) {
    return memory.plane(accesses.get(access).buffer().region());
  }
}
