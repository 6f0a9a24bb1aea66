package dev.argand.compiler.run;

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
import dev.argand.compiler.lower.LoopProgram;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.optimize.ThreadTime;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.compiler.schedule.Scheduler;
import dev.argand.core.Plane;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes a plan as text: a summary, and then a line for each statement in the order of running. */
final class PlanPrinter {
  private final LoopProgram program;
  private final Tiling tiling;
  private final int batch;
  private final int threads;
  private final int tiles;
  private final Scheduler.Division division;
  private final StringBuilder statements = new StringBuilder();
  private final Set<String> kernels = new HashSet<>();

  PlanPrinter(BoundProgram plan, int batch, int threads) {
    program = plan.program();
    tiling = plan.tiling();
    this.batch = batch;
    this.threads = threads;
    tiles = Math.ceilDiv(batch, tiling.tile());
    division = plan.scheduler().divide(tiles, threads);
    List<BoundProgram.Phase> phases = plan.phases(tiling.tile());
    for (int phase = 0; phase < phases.size(); phase++) {
      printPhase(phase, phases.get(phase).launches());
    }
  }

  String print(FlatGraph graph, Plane variables) {
    long winograd = graph.fallbacks().values().stream().distinct().count();
    double kib = variables.precision().bytes() / 1024.0;
    String passes =
        program.passes().stream()
            .map(pass -> "  %-22s %s statements\n".formatted(pass.name(), pass.statements()))
            .collect(Collectors.joining());
    return String.format(
        Locale.ROOT,
        """
        passes
          expand convolutions    %d nodes, %d in Winograd's form
        %stiles    %d of %d samples%s, for a batch of %d%s
        threads  %d on tiles of their own, up to %d on one statement
        memory   %.0f KiB of variables, %.0f KiB of working memory, %.0f KiB in a tile
        kernels  %d
        %s\
        """,
        graph.nodes().size(),
        winograd,
        passes,
        tiles,
        tiling.tile(),
        tiling.tile() > 1 && tiling.layout() == Tiling.Layout.APART ? " that lie apart" : "",
        batch,
        tiling.slots() > 1 ? ", summed in " + tiling.slots() + " slots" : "",
        division.workers(),
        division.threadsEach(),
        variables.length() * kib,
        program.workingNumbers(tiles, division.workers(), threads) * kib,
        program.tileSize() * kib,
        kernels.size(),
        statements);
  }

  private void printPhase(int phase, List<Launch> launches) {
    boolean perTile = phase % 2 == 1;
    if (!launches.isEmpty()) {
      String when = phase == 0 ? "when the variables have changed" : "once for the batch";
      statements.append('\n').append(perTile ? "for each tile" : when).append('\n');
    }
    printAll("  ", launches, perTile ? division.threadsEach() : threads);
  }

  private void printAll(String indent, List<Launch> launches, int available) {
    for (Launch launch : launches) {
      Statement statement = launch.statement();
      if (statement instanceof Iteration steps && launch.task() instanceof IterationTask task) {
        statements.append(indent).append("for each of ").append(steps.count()).append(" steps\n");
        printAll(indent + "  ", task.body(), available);
      } else if (statement instanceof Strips strips && launch.task() instanceof StripTask task) {
        int each = ThreadTime.threadsOfStrip(strips, available);
        statements
            .append(indent)
            .append("for each of ")
            .append(strips.count())
            .append(" strips")
            .append(
                on(
                    each > 1
                        ? ThreadTime.groups(strips, available, each)
                        : launch.partitions(available)))
            .append('\n');
        for (int inner = 0; inner < strips.body().size(); inner++) {
          Statement member = strips.body().get(inner);
          printStatement(
              indent + "  ",
              member,
              strips.sources().get(inner),
              task.kernels(inner),
              on(task.body().get(inner).partitions(each)));
        }
      } else {
        printStatement(
            indent,
            statement,
            statement,
            launch.task().kernels(),
            on(launch.partitions(available)));
      }
    }
  }

  private static String on(int partitions) {
    return partitions == 1 ? "" : " on " + partitions + " threads";
  }

  private void printStatement(
      String indent, Statement statement, Statement source, List<String> names, String on) {
    kernels.addAll(names);
    String what = indent + kind(statement) + " " + sizes(statement) + on;
    String line =
        "%-44s  %-28s  %s"
            .formatted(
                what, String.join(" ", names), String.join(" + ", program.labels().of(source)));
    statements.append(line.stripTrailing()).append('\n');
  }

  static String kind(Statement statement) {
    return switch (statement) {
      case Loop _ -> "loop";
      case Pack _ -> "pack";
      case Noise _ -> "noise";
      case FourierStage _ -> "fft";
      case Sort _ -> "sort";
      case Lookup lookup ->
          lookup.direction() == Lookup.Direction.GATHER ? "gather" : "scatter-add";
      case Strips _ -> "strips";
      case Iteration _ -> "steps";
      case Product product ->
          switch (product.form()) {
            case Product.Gemm _ -> "gemm";
            case Product.Gemv _ -> "gemv";
            case Product.Dot _ -> "dot";
            case Product.Sparse _ -> "fallback";
          };
    };
  }

  private static String sizes(Statement statement) {
    return switch (statement) {
      case Loop loop ->
          "%s: %s in, %s out".formatted(loop.space(), loop.reads().size(), loop.writes().size());
      case Product product -> {
        int batch = product.count(Product.Role.BATCH);
        yield (batch == 1 ? "" : batch + " of ")
            + "M=%s N=%s K=%s"
                .formatted(
                    product.count(Product.Role.M),
                    product.count(Product.Role.N),
                    product.count(Product.Role.K));
      }

      case Pack(Product product) ->
          "M=%s K=%s".formatted(product.count(Product.Role.M), product.count(Product.Role.K));
      case FourierStage stage -> stage.space() + " along " + stage.sums().axis();
      case Iteration _, Noise _, Strips _, Sort _, Lookup _ -> statement.space().toString();
    };
  }
}
