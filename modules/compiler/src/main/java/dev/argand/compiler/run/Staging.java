package dev.argand.compiler.run;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.schedule.Scheduler;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Gathers statements into {@link Stage}s for a number of threads. Neighbours share a stage unless
 * one writes memory that another uses. That is judged by addresses, since buffers reuse room.
 */
final class Staging {
  private final Binder binder;
  private final int tileSize;
  private final int threads;
  private final List<Stage> stages = new ArrayList<>();
  private final List<Launch> open = new ArrayList<>();
  private final Map<Buffer, Buffer> moved = new HashMap<>();
  private Footprint read = new Footprint();
  private Footprint written = new Footprint();

  private Staging(Binder binder, int tileSize, int threads) {
    this.binder = binder;
    this.tileSize = tileSize;
    this.threads = threads;
  }

  /** With several threads, a tile's array needs the room of a strip behind its {@code tileSize}. */
  static List<Stage> of(List<Launch> launches, Binder binder, int tileSize, int threads) {
    if (threads == 1) {
      return launches.stream().<Stage>map(launch -> new Stage.Alone(launch.task())).toList();
    }
    Staging staging = new Staging(binder, tileSize, threads);
    launches.forEach(staging::add);
    staging.close();
    return List.copyOf(staging.stages);
  }

  private void add(Launch launch) {
    switch (launch.statement()) {
      case Iteration steps -> {
        close();
        List<Stage> body = of(((IterationTask) launch.task()).body(), binder, tileSize, threads);
        stages.add(
            body.stream().allMatch(Stage.Alone.class::isInstance)
                ? new Stage.Alone(launch.task())
                : new Stage.StepByStep(steps, body));
      }
      case Strips strips when Scheduler.dividesWithin(strips, threads) -> {
        close();
        stages.add(
            new Stage.StripByStrip(
                strips.count(), inTile(strips.body(), strips), inTile(strips.last(), strips)));
      }
      default -> join(launch);
    }
  }

  private void join(Launch launch) {
    List<Access> reads = launch.statement().reads();
    List<Access> writes = launch.statement().writes();
    int overhang = overhang(launch.statement());
    if (written.meets(reads, 0)
        || written.meets(writes, overhang)
        || read.meets(writes, overhang)) {
      close();
    }
    open.add(launch);
    read.add(reads, 0);
    written.add(writes, overhang);
  }

  /** The room of whole buffers, each with an overhang. That for strips is each thread's own. */
  private static final class Footprint {
    private final Map<Buffer.Region, RangeSet<Integer>> places = new EnumMap<>(Buffer.Region.class);

    void add(List<Access> accesses, int overhang) {
      for (Access access : accesses) {
        if (access.buffer().region() != Buffer.Region.STRIP) {
          inRegionOf(access).add(room(access, overhang));
        }
      }
    }

    boolean meets(List<Access> accesses, int overhang) {
      return accesses.stream()
          .anyMatch(access -> inRegionOf(access).intersects(room(access, overhang)));
    }

    private RangeSet<Integer> inRegionOf(Access access) {
      return places.computeIfAbsent(access.buffer().region(), _ -> TreeRangeSet.create());
    }

    private static Range<Integer> room(Access access, int overhang) {
      Buffer buffer = access.buffer();
      return Range.closedOpen(buffer.address(), buffer.address() + buffer.size() + overhang);
    }
  }

  /** A vector that is longer than its row writes back what follows, maybe in the next buffer. */
  private static int overhang(Statement statement) {
    if (statement instanceof Strips strips) {
      return strips.body().stream().mapToInt(Staging::overhang).max().orElse(0);
    }
    return statement instanceof Loop loop && loop.mayOverhang(WorkerMemory.LINE)
        ? WorkerMemory.LINE
        : 0;
  }

  private void close() {
    double work = open.stream().mapToDouble(launch -> launch.statement().work()).sum();
    int pieces = open.stream().mapToInt(launch -> launch.partitions(threads)).sum();
    int sharing = Math.min(pieces, Scheduler.partitions(work, threads));
    if (sharing > 1) {
      stages.add(new Stage.Together(open, sharing));
    } else {
      open.forEach(launch -> stages.add(new Stage.Alone(launch.task())));
    }
    open.clear();
    read = new Footprint();
    written = new Footprint();
  }

  /** A strip's statements, with its buffers moved to where all threads of the worker see them. */
  private List<Stage> inTile(List<Statement> statements, Strips strips) {
    List<Launch> launches =
        IntStream.range(0, statements.size())
            .mapToObj(index -> {
              Statement statement =
                  Strips.over(statements.get(index), statements.get(index).space(), this::inTile);
              return new Launch(statement, binder.bind(statement, strips.sources().get(index)));
            })
            .toList();
    return of(launches, binder, tileSize, threads);
  }

  private Access inTile(Access access) {
    if (access.buffer().region() != Buffer.Region.STRIP) {
      return access;
    }
    return new Access(
        moved.computeIfAbsent(access.buffer(), this::behindTile),
        access.offset(),
        access.strides());
  }

  private Buffer behindTile(Buffer inStrip) {
    Buffer buffer = Buffer.ofRows(Buffer.Region.TILE, inStrip.size(), inStrip.pitch());
    buffer.placeAt(stripStart(tileSize) + inStrip.address());
    return buffer;
  }

  /** Where the room of a strip starts in a tile's array, so that its buffers stay aligned. */
  static int stripStart(int tileSize) {
    return WorkerMemory.inOddLines(tileSize);
  }
}
