package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Orders statements for threads, which have to meet wherever one depends on the one before.
 *
 * <p>Lowering writes one chain after another: copy, pack, multiply, copy, pack, multiply. That
 * suits one thread, which reuses the same memory for each chain. This pass moves a statement back
 * to the first <em>wave</em> after all that it depends on, which gives all copies, all packs and
 * then all products. The {@link MemoryPlanner} reuses no room within a wave, so threads meet once
 * for each. The price is memory, so a statement moves back only a few waves, and never into one
 * that is already long beside a barrier.
 */
public final class Waves {
  /** The most statements in a wave, which keeps the search for dependences linear. */
  public static final int WIDEST = 128;

  /** How many waves a statement may move back. */
  private static final int REACH = 6;

  /** A wave is full when each thread's part of it lasts as long as this many barriers. */
  private static final double AMPLE = 64;

  private static final class Wave {
    final List<Integer> members = new ArrayList<>();
    final Footprint footprint = new Footprint();
    double work;

    /** Whether its one statement has the threads meet within it. */
    boolean isExclusive;
  }

  private final Set<Statement> joining = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<List<Statement>> phases = new ArrayList<>();
  private final int gap;

  /** Orders the phases of a program. */
  public Waves(List<List<Statement>> given, Concurrency threads) {
    gap = threads.equals(Concurrency.NONE) ? 0 : Footprint.OVERHANG;
    for (List<Statement> phase : given) {
      phases.add(inWaves(phase, phases.size() % 2 == 0 ? threads.ofBatch() : threads.ofTile()));
    }
  }

  /** The phases with the same effect, wave by wave. */
  public List<List<Statement>> phases() {
    return List.copyOf(phases);
  }

  /**
   * The numbers to leave behind each buffer, so that no statement writes back those of the next.
   */
  int gap() {
    return gap;
  }

  /** Whether a statement is in the same wave as the one before it. */
  boolean joinsPrevious(Statement statement) {
    return joining.contains(statement);
  }

  private List<Statement> inWaves(List<Statement> given, int threads) {
    if (threads == 1) {
      return given;
    }
    List<Statement> statements = new ArrayList<>();
    for (Statement statement : given) {
      if (statement instanceof Strips strips && isBetterWhole(strips, threads)) {
        statements.addAll(strips.sources());
      } else {
        statements.add(withBodyInWaves(statement, threads));
      }
    }
    return pick(statements, order(statements, statements, threads));
  }

  /**
   * With more threads than strips, a thread's part of the uncut statements stays in cache as well,
   * and they can join other waves. A loop that sums might do so in another order, and stays cut.
   */
  private static boolean isBetterWhole(Strips strips, int threads) {
    return strips.count() < threads
        && ThreadTime.meetsWithin(strips, threads)
        && strips.sources().stream()
            .noneMatch(source ->
                source instanceof Loop loop
                    && loop.stores().stream().anyMatch(store -> store.mode() != Loop.Mode.SET));
  }

  private Statement withBodyInWaves(Statement statement, int threads) {
    if (statement instanceof Iteration steps) {
      return steps.with(inWaves(steps.body(), threads));
    }
    if (statement instanceof Strips strips && ThreadTime.meetsWithin(strips, threads)) {
      List<Integer> order =
          order(strips.body(), strips.last(), ThreadTime.threadsOfStrip(strips, threads));
      return new Strips(
          strips.count(),
          pick(strips.body(), order),
          pick(strips.last(), order),
          strips.independent(),
          pick(strips.sources(), order));
    }
    return statement;
  }

  /** The order must also suit each statement's twin, which for a strip is that of the last one. */
  @SuppressWarnings("ReferenceEquality")
  private List<Integer> order(List<Statement> statements, List<Statement> twins, int threads) {
    List<Wave> waves = new ArrayList<>();
    for (int index = 0; index < statements.size(); index++) {
      Statement statement = statements.get(index);
      Footprint footprint = new Footprint(statement);
      if (twins != statements) {
        footprint.add(new Footprint(twins.get(index)));
      }
      boolean isExclusive = ThreadTime.meetsWithin(statement, threads);
      int at = isExclusive ? waves.size() : firstOpen(waves, footprint, threads);
      if (at == waves.size()) {
        waves.add(new Wave());
      } else {
        joining.add(statement);
      }
      Wave wave = waves.get(at);
      wave.members.add(index);
      wave.footprint.add(footprint);
      wave.work += statement.work();
      wave.isExclusive = isExclusive;
    }
    return waves.stream().flatMap(wave -> wave.members.stream()).toList();
  }

  /** The index of the first wave that a statement can join, which may be that of a new one. */
  private static int firstOpen(List<Wave> waves, Footprint footprint, int threads) {
    double ample = AMPLE * ThreadTime.barrier(threads) * threads;
    int first = waves.size();
    for (int at = waves.size() - 1; at >= Math.max(0, waves.size() - REACH); at--) {
      Wave wave = waves.get(at);
      if (wave.footprint.dependsOn(footprint)) {
        break;
      }
      if (!wave.isExclusive && wave.members.size() < WIDEST && wave.work < ample) {
        first = at;
      }
    }
    return first;
  }

  private static List<Statement> pick(List<Statement> statements, List<Integer> order) {
    return order.stream().map(statements::get).toList();
  }
}
