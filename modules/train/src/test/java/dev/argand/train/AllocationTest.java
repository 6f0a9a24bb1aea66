package dev.argand.train;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.nn.Network;
import dev.argand.train.data.Examples;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What a step allocates around the backend, whose own kernels do so until the JIT has run. */
class AllocationTest {
  private record Idle(Executable real) implements Executable {
    @Override
    public Set<String> variables() {
      return real.variables();
    }

    @Override
    public void set(String variable, Tensor value) {
      real.set(variable, value);
    }

    @Override
    public void set(String variable, double value) {
      real.set(variable, value);
    }

    @Override
    public Tensor get(String variable) {
      return real.get(variable);
    }

    @Override
    public List<Tensor.Builder> newOutputs(int samples) {
      return real.newOutputs(samples);
    }

    @Override
    public void run(Batch batch, List<Tensor.Builder> outputs) {}
  }

  private record IdleBackend(String name, String summary, int priority) implements Backend {
    @Override
    public Executable compile(Graph graph, Precision precision, int threads) {
      return new Idle(Fixtures.EXACT.compile(Fixtures.REGISTRY, graph));
    }
  }

  @Test
  void aStepAllocatesNextToNothing() {
    Network network =
        Network.of(
            Fixtures.network("shape: [2], type: real", "dense: 1", "batch: 2").model(),
            Fixtures.REGISTRY.with(new IdleBackend("idle", "Computes nothing", 0)));
    Training training =
        Trainer.of(network, Fixtures.EXACT.withBackend("idle"))
            .start(Examples.of(Fixtures.real(1, 2000, 2), Fixtures.real(2, 2000, 1)));
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    training.step();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int done = 0; done < 900; done++) {
      training.step();
    }
    assertThat((threads.getCurrentThreadAllocatedBytes() - before) / 900).isLessThan(512);
  }
}
