package dev.argand.compiler.optimize;

import com.google.common.collect.Iterables;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Transposition;
import dev.argand.core.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Merges each loop into the loop that it depends on last, or into a later one that reads the same
 * data, so that values pass in registers.
 */
public final class Fusion {
  /** How many uses of a buffer are remembered exactly, which keeps the pass linear. */
  private static final int MEMORY = 128;

  private record Use(
      int group, Access access, Shape space, OffsetRange range, boolean writes, boolean pointwise) {
    Use(Access access, Shape space, boolean writes, boolean pointwise) {
      this(0, access, space, OffsetRange.of(access, space), writes, pointwise);
    }
  }

  private static final class History {
    final Deque<Use> uses = new ArrayDeque<>();
    int forgottenRead = -1;
    int forgottenWrite = -1;
  }

  private final CpuTarget.Simd target;
  private final boolean partitioned;
  private final List<Statement> groups = new ArrayList<>();
  private final Map<Buffer, History> histories = new HashMap<>();

  private Fusion(CpuTarget.Simd target, boolean partitioned) {
    this.partitioned = partitioned;
    this.target = target;
  }

  /** Fewer statements with the same effect; {@code partitioned} if threads will divide each. */
  public static List<Statement> fuse(
      List<Statement> statements, CpuTarget.Simd target, boolean partitioned) {
    Fusion fusion = new Fusion(target, partitioned);
    statements.forEach(fusion::add);
    return fusion.groups;
  }

  private void add(Statement statement) {
    List<Use> uses = uses(statement);
    int earliest = 0;
    TreeSet<Integer> related = new TreeSet<>();
    for (Use use : uses) {
      History history = history(use.access);
      earliest =
          Math.max(
              earliest,
              1 + Math.max(history.forgottenWrite, use.writes ? history.forgottenRead : -1));
      for (Use earlier : history.uses) {
        boolean same = earlier.access.equals(use.access);
        if ((earlier.writes || use.writes)
            && earlier.range.overlaps(use.range)
            && !interleave(earlier, use)) {
          boolean shares =
              same && earlier.pointwise && use.pointwise && earlier.writes != use.writes;
          earliest = Math.max(earliest, earlier.group + (shares ? 0 : 1));
        }
        if (same && use.range.high() > use.range.low()) {
          related.add(earlier.group);
        }
      }
    }
    related.add(earliest);
    int group = groups.size();
    for (int candidate : related.subSet(earliest, groups.size())) {
      if (merge(candidate, statement)) {
        group = candidate;
        break;
      }
    }
    if (group == groups.size()) {
      groups.add(statement);
    }
    for (Use use : uses) {
      remember(new Use(group, use.access, use.space, use.range, use.writes, use.pointwise));
    }
  }

  /** Whether two stores fill in each other's gaps, as the phases of a convolution's result do. */
  private boolean interleave(Use one, Use other) {
    return one.writes
        && other.writes
        && one.pointwise
        && other.pointwise
        && Footprint.areApart(one.access, one.space, other.access, other.space);
  }

  private boolean merge(int group, Statement statement) {
    if (!(groups.get(group) instanceof Loop first
            && statement instanceof Loop second
            && first.space().equals(second.space()))
        || (first.reads().isEmpty() && second.reads().isEmpty())
        || (partitioned && sumsCross(first, second))) {
      return false;
    }
    Map<Expr, Expr> stored = new HashMap<>();
    first.stores().stream()
        .filter(store -> store.mode() == Loop.Mode.SET)
        .forEach(store -> stored.put(Expr.load(store.target()), store.value()));
    Loop forwarded = second.rewrite(term -> term.isLoad() ? stored.getOrDefault(term, term) : term);
    Loop merged =
        new Loop(
            first.space(),
            Stream.concat(first.stores().stream(), forwarded.stores().stream()).toList());
    Set<Access> wanted = new HashSet<>(second.reads());
    // A store that is read within the merged loop will most likely die, so it does not count.
    int cost =
        merged.cost()
            - first.stores().stream()
                .map(Loop.Store::target)
                .filter(place ->
                    wanted.contains(place)
                        || Iterables.any(
                            history(place).uses, use -> use.group == group && !use.writes))
                .mapToInt(Access::cost)
                .sum();
    if (cost > target.budget()
        || Stream.of(first, second)
            .anyMatch(loop -> Transposition.of(loop, target.lanes()).isPresent())
        || lanesFilled(merged) < Math.max(lanesFilled(first), lanesFilled(second))) {
      return false;
    }
    groups.set(group, merged);
    return true;
  }

  /** Threads could not divide a loop that sums both for each channel and over the channels. */
  private static boolean sumsCross(Loop first, Loop second) {
    return second.space().rank() > 2
        && second.writes().stream().allMatch(write -> write.stride(0) == 0 && write.stride(1) != 0)
        && first.writes().stream().anyMatch(write -> write.stride(0) != 0 && write.stride(1) == 0);
  }

  private int lanesFilled(Loop loop) {
    return Math.min(loop.contiguousRun(), target.lanes());
  }

  private static List<Use> uses(Statement statement) {
    List<Use> uses = new ArrayList<>();
    statement
        .reads()
        .forEach(
            read -> uses.add(new Use(read, statement.space(), false, statement instanceof Loop)));
    List<Access> writes = statement.writes();
    for (int index = 0; index < writes.size(); index++) {
      boolean pointwise =
          statement instanceof Loop loop && loop.stores().get(index).mode() == Loop.Mode.SET;
      uses.add(new Use(writes.get(index), statement.space(), true, pointwise));
    }
    return uses;
  }

  private void remember(Use use) {
    History history = history(use.access);
    history.uses.add(use);
    if (history.uses.size() > MEMORY) {
      Use oldest = history.uses.remove();
      if (oldest.writes) {
        history.forgottenWrite = Math.max(history.forgottenWrite, oldest.group);
      } else {
        history.forgottenRead = Math.max(history.forgottenRead, oldest.group);
      }
    }
  }

  private History history(Access access) {
    return histories.computeIfAbsent(access.buffer(), buffer -> new History());
  }
}
