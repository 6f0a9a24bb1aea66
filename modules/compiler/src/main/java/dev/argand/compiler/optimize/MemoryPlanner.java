package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Access;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gives each buffer an address, reusing the room of those that are no longer needed. */
public final class MemoryPlanner {
  private final Map<Buffer.Region, Arena> arenas = new EnumMap<>(Buffer.Region.class);
  private final Set<Buffer> placed = new HashSet<>();

  private final Precision precision;
  private final Waves waves;

  private MemoryPlanner(Precision precision, Waves waves) {
    this.precision = precision;
    this.waves = waves;
  }

  /**
   * Places every buffer of the waves that is not state.
   *
   * @param given buffers that are filled before the first statement
   * @param kept buffers that stay in use throughout
   */
  public static MemoryPlanner place(
      Waves waves, List<Buffer> given, List<Buffer> kept, Precision precision) {
    MemoryPlanner allocation = new MemoryPlanner(precision, waves);
    Set<Buffer> lasting = new HashSet<>(kept);
    List<List<Buffer>> used = new ArrayList<>();
    Map<Buffer, Integer> lastUse = new HashMap<>();
    for (List<Statement> phase : waves.phases()) {
      int start = used.size();
      for (List<Buffer> buffers : allocation.moments(phase)) {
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

  /** The buffers in use, moment by moment. A wave holds those of all its statements at once. */
  private List<List<Buffer>> moments(List<Statement> statements) {
    List<List<Buffer>> moments = new ArrayList<>();
    Set<Buffer> held = new LinkedHashSet<>();
    List<List<Buffer>> inner = new ArrayList<>();
    for (int index = 0; index < statements.size(); index++) {
      Statement statement = statements.get(index);
      for (Access access : statement.accesses()) {
        Buffer.Region region = access.buffer().region();
        if (region != Buffer.Region.STATE
            && !(region == Buffer.Region.STRIP && statement instanceof Strips)) {
          held.add(access.buffer().owner());
        }
      }
      if (statement instanceof Iteration steps) {
        inner.addAll(moments(steps.body()));
      } else if (statement instanceof Strips strips) {
        inner.addAll(moments(strips.body()));
      }
      if (index + 1 == statements.size() || !waves.joinsPrevious(statements.get(index + 1))) {
        // Strips and iterations hold all but their own buffers from start to end.
        moments.add(List.copyOf(held));
        if (moments.addAll(inner)) {
          moments.add(List.copyOf(held));
        }
        held.clear();
        inner.clear();
      }
    }
    return moments;
  }

  /** The length that a region's array needs. */
  public int size(Buffer.Region region) {
    return arena(region).size();
  }

  private void take(Buffer buffer) {
    if (placed.add(buffer)) {
      arena(buffer.region()).place(buffer, waves.gap());
    }
  }

  private Arena arena(Buffer.Region region) {
    return arenas.computeIfAbsent(
        region,
        _ -> new Arena(precision, region == Buffer.Region.STRIP ? WorkerMemory.SCRATCH : 0));
  }
}
