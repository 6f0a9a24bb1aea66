package dev.argand.compiler.optimize;

import com.google.common.collect.Streams;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Precision;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gives each buffer an address, reusing the room of those that are no longer needed. */
public final class MemoryPlanner {
  private final Map<Buffer.Region, Arena> arenas = new EnumMap<>(Buffer.Region.class);
  private final Set<Buffer> placed = new HashSet<>();

  private final Precision precision;

  private MemoryPlanner(Precision precision) {
    this.precision = precision;
  }

  /**
   * Places every buffer of the phases that is not state.
   *
   * @param given buffers that are filled before the first statement
   * @param kept buffers that stay in use throughout
   */
  public static MemoryPlanner place(
      List<List<Statement>> phases, List<Buffer> given, List<Buffer> kept, Precision precision) {
    Set<Buffer> lasting = new HashSet<>(kept);
    List<List<Buffer>> used = new ArrayList<>();
    Map<Buffer, Integer> lastUse = new HashMap<>();
    for (List<Statement> phase : phases) {
      int start = used.size();
      for (List<Buffer> buffers : phase.stream().flatMap(MemoryPlanner::moments).toList()) {
        for (Buffer buffer : buffers) {
          Integer before = lastUse.put(buffer, used.size());
          // The first phase is skipped while the variables stay the same, so its results must last.
          if (before != null && before < start && buffer.region() == Buffer.Region.SHARED) {
            lasting.add(buffer);
          }
        }
        used.add(buffers);
      }
    }
    MemoryPlanner allocation = new MemoryPlanner(precision);
    Stream.concat(given.stream(), kept.stream()).forEach(allocation::take);
    for (int index = 0; index < used.size(); index++) {
      used.get(index).forEach(allocation::take);
      for (Buffer buffer : used.get(index)) {
        if (lastUse.getOrDefault(buffer, 0) == index && !lasting.contains(buffer)) {
          allocation.arena(buffer.region()).release(buffer);
        }
      }
    }
    return allocation;
  }

  /**
   * The buffers in use, moment by moment. Strips and iterations hold all but their own from start
   * to end.
   */
  private static Stream<List<Buffer>> moments(Statement statement) {
    List<Buffer> buffers =
        statement.accesses().stream()
            .map(access -> access.buffer().owner())
            .filter(buffer -> buffer.region() != Buffer.Region.STATE)
            .distinct()
            .toList();
    if (statement instanceof Iteration iteration) {
      return Streams.concat(
          Stream.of(buffers),
          iteration.body().stream().flatMap(MemoryPlanner::moments),
          Stream.of(buffers));
    }
    if (!(statement instanceof Strips strips)) {
      return Stream.of(buffers);
    }
    List<Buffer> held =
        buffers.stream().filter(buffer -> buffer.region() != Buffer.Region.STRIP).toList();
    return Streams.concat(
        Stream.of(held), strips.body().stream().flatMap(MemoryPlanner::moments), Stream.of(held));
  }

  /** The length that a region's array needs. */
  public int size(Buffer.Region region) {
    return arena(region).size();
  }

  private void take(Buffer buffer) {
    if (placed.add(buffer)) {
      arena(buffer.region()).place(buffer);
    }
  }

  private Arena arena(Buffer.Region region) {
    return arenas.computeIfAbsent(
        region,
        _ -> new Arena(precision, region == Buffer.Region.STRIP ? WorkerMemory.SCRATCH : 0));
  }
}
