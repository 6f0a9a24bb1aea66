package dev.argand.compiler.optimize;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds chains of statements whose values outgrow the cache, and runs them in {@link Strips}. */
public final class StripMining {
  /** The search for a producer ends after this many other statements, which keeps it linear. */
  private static final int PATIENCE = 64;

  /** Threads that share strips want at least this many each. */
  private static final int STRIPS_PER_SHARE = 4;

  private record Candidate(StripGroup group, StripCutting cutting) {}

  private final Multiset<Buffer> uses = HashMultiset.create();
  private final long room;
  private final int lanes;
  private final int shares;

  private StripMining(Target.Simd target, int shares) {
    room = target.cached();
    lanes = target.lanes();
    this.shares = shares;
  }

  /**
   * The phases with the same effect.
   *
   * @param outside the buffers that are also used outside the phases
   * @param shares the threads that share each statement of a tile
   */
  public static List<List<Statement>> apply(
      List<List<Statement>> phases, List<Buffer> outside, Target.Simd target, int shares) {
    StripMining pass = new StripMining(target, shares);
    pass.uses.addAll(outside);
    phases.stream()
        .flatMap(List::stream)
        .flatMap(statement -> statement.accesses().stream())
        .forEach(access -> pass.uses.add(access.buffer()));
    return IntStream.range(0, phases.size())
        .mapToObj(phase ->
            phase % 2 == 1
                ? pass.mine(pass.mine(phases.get(phase), true), false)
                : phases.get(phase))
        .toList();
  }

  /** Products gain most, and a chain of loops alone could take their neighbours away from them. */
  private List<Statement> mine(List<Statement> phase, boolean withProducts) {
    if (withProducts && phase.stream().noneMatch(Product.class::isInstance)) {
      return phase;
    }
    List<Statement> open = new ArrayList<>(phase);
    List<Statement> done = new ArrayList<>();
    while (!open.isEmpty()) {
      Statement last = open.removeLast();
      done.add(
          best(last, open, withProducts).<Statement>map(found -> take(found, open)).orElse(last));
    }
    return List.copyOf(done.reversed());
  }

  private Optional<Candidate> best(Statement last, List<Statement> earlier, boolean withProducts) {
    long touched =
        last.accesses().stream()
            .map(Access::buffer)
            .filter(buffer -> buffer.region() == Buffer.Region.TILE)
            .distinct()
            .mapToLong(Buffer::size)
            .sum();
    return IntStream.range(0, (withProducts ? 4 : 1) * touched < room ? 0 : last.space().rank() - 1)
        .boxed()
        .flatMap(axis -> StripGroup.of(last, axis, shares > 1, lanes).stream())
        .map(group -> grow(group, earlier))
        .filter(group ->
            !withProducts
                || group.members().stream()
                    .anyMatch(member ->
                        member.statement() instanceof Product product
                            && product.form() instanceof Product.Outer))
        .map(group -> new Candidate(group, new StripCutting(group, room)))
        .filter(found -> found.cutting.count() >= (shares == 1 ? 2 : STRIPS_PER_SHARE * shares))
        .filter(found -> 2 * found.cutting.passed() > room)
        .max(Comparator.comparingDouble(found -> found.cutting.passed()));
  }

  /** The group runs in its last member's place, so each other must be free to move there. */
  private static StripGroup grow(StripGroup group, List<Statement> earlier) {
    Set<Buffer> read = new HashSet<>();
    Set<Buffer> written = new HashSet<>();
    for (int index = earlier.size() - 1, misses = 0; index >= 0 && misses < PATIENCE; index--) {
      Statement statement = earlier.get(index);
      Set<Buffer> reads = memory(statement.reads());
      Set<Buffer> writes = memory(statement.writes());
      boolean free =
          Collections.disjoint(written, reads)
              && Collections.disjoint(written, writes)
              && Collections.disjoint(read, writes);
      if (free && group.prepend(statement)) {
        misses = 0;
      } else {
        misses++;
        read.addAll(reads);
        written.addAll(writes);
      }
    }
    return group;
  }

  private static Set<Buffer> memory(List<Access> accesses) {
    Set<Buffer> owners = new HashSet<>();
    accesses.forEach(access -> owners.add(access.buffer().owner()));
    return owners;
  }

  private Strips take(Candidate found, List<Statement> open) {
    Set<Statement> members = Collections.newSetFromMap(new IdentityHashMap<>());
    found.group.members().forEach(member -> members.add(member.statement()));
    for (int index = open.size() - 1, left = members.size() - 1; left > 0; index--) {
      if (members.contains(open.get(index))) {
        open.remove(index);
        left--;
      }
    }
    return found.cutting.cut(uses);
  }
}
