package dev.argand.compiler.optimize;

import com.google.common.collect.Iterables;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Removes the stores that nothing reads, which after fusion is most of them. */
public final class DeadStores {
  private static final int MAX_RANGES = 32;

  private final Map<Buffer, List<OffsetRange>> read = new HashMap<>();

  private DeadStores() {}

  /** The phases with only what the state and the kept buffers depend on. */
  public static List<List<Statement>> remove(List<List<Statement>> phases, List<Buffer> kept) {
    DeadStores pass = new DeadStores();
    kept.forEach(buffer -> pass.markRead(buffer, new OffsetRange(0, buffer.size())));
    List<List<Statement>> live = new ArrayList<>();
    phases.reversed().forEach(phase -> live.add(pass.sweep(phase)));
    return List.copyOf(live.reversed());
  }

  private List<Statement> sweep(List<Statement> phase) {
    List<Statement> live = new ArrayList<>();
    for (Statement statement : phase.reversed()) {
      Statement needed =
          statement instanceof Loop loop
              ? loop.keeping(store -> isRead(store.target(), loop))
              : statement;
      if (needed.writes().stream().anyMatch(write -> isRead(write, needed))) {
        live.add(needed);
        needed
            .reads()
            .forEach(access -> markRead(access.buffer(), OffsetRange.of(access, needed.space())));
      }
    }
    return List.copyOf(live.reversed());
  }

  private boolean isRead(Access write, Statement statement) {
    return write.buffer().region() == Buffer.Region.STATE
        || Iterables.any(
            read.getOrDefault(write.buffer(), List.of()),
            OffsetRange.of(write, statement.space())::overlaps);
  }

  private void markRead(Buffer buffer, OffsetRange range) {
    List<OffsetRange> ranges = read.computeIfAbsent(buffer, _ -> new ArrayList<>());
    ranges.add(ranges.size() < MAX_RANGES ? range : range.hull(ranges.removeLast()));
  }
}
