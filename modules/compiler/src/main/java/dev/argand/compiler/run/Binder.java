package dev.argand.compiler.run;

import com.google.common.collect.Streams;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.FourierStage;
import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Lookup;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Sort;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Statement.Noise;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.lower.Labels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a program's statements into tasks, which time themselves if there is a profiler. */
record Binder(CpuTarget target, Labels labels, @Nullable Profiler profiler) {
  List<Launch> launches(List<Statement> statements) {
    return statements.stream().map(this::launch).toList();
  }

  Launch launch(Statement statement) {
    return launch(statement, statement);
  }

  /** The statements of one of some strips. */
  List<Launch> launches(List<Statement> statements, Strips strips) {
    return Streams.zip(statements.stream(), strips.sources().stream(), this::launch).toList();
  }

  private Launch launch(Statement statement, Statement source) {
    return new Launch(statement, bind(statement, source));
  }

  /** {@code source} is the statement as it was before it was cut into strips. */
  private Task bind(Statement statement, Statement source) {
    Task task =
        switch (statement) {
          case Loop loop -> target.bind(loop);
          case Product product when product.form() instanceof Product.Sparse(Access verdict) ->
              new SparseProductTask(product, verdict, (CpuTarget.Simd) target);
          case Product product -> ((CpuTarget.Simd) target).bind(product);
          case Pack pack -> ((CpuTarget.Simd) target).bind(pack);
          case Strips strips -> new StripTask(strips, this);
          case FourierStage stage -> ((CpuTarget.Simd) target).bind(stage);
          case Lookup lookup -> target.bind(lookup).orElseGet(() -> new LookupTask(lookup));
          case Sort sort -> new SortTask(sort);
          case Iteration iteration -> new IterationTask(iteration, this);
          case Noise noise -> new NoiseTask(noise);
        };
    if (profiler == null || statement instanceof Strips || statement instanceof Iteration) {
      return task;
    }
    String kernel =
        task.kernels().isEmpty() ? PlanPrinter.kind(statement) : task.kernels().getFirst();
    return timed(task, labels.of(source), kernel);
  }

  Task timed(Task task, List<String> labels, String kernel) {
    return profiler == null ? task : profiler.timed(task, labels, kernel);
  }
}
