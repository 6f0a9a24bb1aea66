package dev.argand.bench;

import com.sun.management.ThreadMXBean;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Registry;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Runs a kernel's job on the vector backend, in single precision on one thread. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class KernelBenchmark {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @Param public Kernel kernel;

  private final SplittableRandom random = new SplittableRandom(1);
  private Executable executable;
  private Batch batch;
  private List<Tensor.Builder> outputs;

  /** Exact, whereas JMH's profiler adds the harness's own garbage and so never shows zero. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Allocation {
    public long bytes;
    public long runs;

    @Setup(Level.Iteration)
    public void reset() {
      bytes = 0;
      runs = 0;
    }
  }

  @Setup
  public void compile() {
    Job job = kernel.job();
    executable = Registry.load().backend("vector").compile(job.graph(), Precision.SINGLE, 1);
    for (Node node : job.graph().nodes()) {
      if (node.primitive() instanceof Primitive.Variable(String name)) {
        // Keeps a chain's values near 1, far from overflow and from slow subnormal numbers.
        double variance = 1.0 / node.shape().from(1).size();
        executable.set(name, gaussian(node.shape(), node.domain(), variance));
      }
    }
    batch =
        Batch.of(
            job.graph().inputs().stream()
                .map(input -> gaussian(input.shape().prepend(job.batch()), input.domain(), 1))
                .toList());
    outputs = executable.newOutputs(job.batch());
  }

  @Benchmark
  public void run(Allocation allocation) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    executable.run(batch, outputs);
    allocation.bytes += THREADS.getCurrentThreadAllocatedBytes() - before;
    allocation.runs++;
  }

  private Tensor gaussian(Shape shape, Domain domain, double variance) {
    double deviation = Math.sqrt(variance / domain.parts());
    Tensor.Builder values = Tensor.builder(shape, domain, Precision.SINGLE);
    for (int index = 0; index < shape.size(); index++) {
      double im = domain == Domain.REAL ? 0 : random.nextGaussian(0, deviation);
      values.set(index, random.nextGaussian(0, deviation), im);
    }
    return values.build();
  }
}
