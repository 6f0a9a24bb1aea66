package dev.argand.compiler.optimize;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Runs chains of statements in {@link Strips}, so that what they pass on stays in cache.
 *
 * <p>Suppose that a convolution writes 4 MB and an activation reads them. Run one after the other,
 * they send it all through main memory. Cut along the positions, they take turns on strips of
 * perhaps 128 KB, and the buffer between them shrinks to one strip. The pass goes backward through
 * a phase:
 *
 * <ol>
 *   <li>It takes the last statement that is left, if that touches enough memory.
 *   <li>For each of its axes, it grows a {@link StripGroup} from it toward its producers.
 *   <li>{@link StripCutting} chooses each group's strip length.
 *   <li>The group that keeps the most numbers in cache, if any keeps enough, replaces its members.
 * </ol>
 */
public final class StripMining {
  /** The search for a producer ends after this many other statements, which keeps it linear. */
  private static final int PATIENCE = 64;

  /** GEMMs gain most, and go first: a chain of loops alone could take their neighbours away. */
  private enum Round {
    WITH_GEMM,
    ANY
  }

  private record Candidate(StripGroup group, StripCutting cutting) {}

  private final Multiset<Buffer> uses = HashMultiset.create();
  private final long room;
  private final int lanes;
  private final boolean divided;

  private StripMining(CpuTarget.Simd target, boolean divided) {
    room = target.cached();
    lanes = target.lanes();
    this.divided = divided;
  }

  /**
   * The phases with the same effect.
   *
   * @param outside the buffers that are also used outside the phases
   * @param divided whether threads will divide each statement of a tile
   */
  public static List<List<Statement>> apply(
      List<List<Statement>> phases, List<Buffer> outside, CpuTarget.Simd target, boolean divided) {
    StripMining pass = new StripMining(target, divided);
    pass.uses.addAll(outside);
    phases.stream()
        .flatMap(List::stream)
        .flatMap(statement -> statement.accesses().stream())
        .forEach(access -> pass.uses.add(access.buffer()));
    return IntStream.range(0, phases.size())
        .mapToObj(phase ->
            phase % 2 == 1
                ? pass.mine(pass.mine(phases.get(phase), Round.WITH_GEMM), Round.ANY)
                : phases.get(phase))
        .toList();
  }

  private List<Statement> mine(List<Statement> phase, Round round) {
    if (round == Round.WITH_GEMM && phase.stream().noneMatch(StripMining::isGemm)) {
      return phase;
    }
    List<Statement> open = new ArrayList<>(phase);
    List<Statement> done = new ArrayList<>();
    while (!open.isEmpty()) {
      Statement last = open.removeLast();
      Optional<Candidate> best =
          isLarge(last, round) ? bestGroup(last, open, round) : Optional.empty();
      done.add(best.isPresent() ? take(best.get(), open) : last);
    }
    return List.copyOf(done.reversed());
  }

  /** The end of a chain with a GEMM may be small itself, as after a pooling. */
  private boolean isLarge(Statement statement, Round round) {
    long touched =
        statement.accesses().stream()
            .map(Access::buffer)
            .filter(buffer -> buffer.region() == Buffer.Region.TILE)
            .distinct()
            .mapToLong(Buffer::size)
            .sum();
    return (round == Round.WITH_GEMM ? 4 * touched : touched) >= room;
  }

  private Optional<Candidate> bestGroup(Statement last, List<Statement> earlier, Round round) {
    List<Candidate> candidates = new ArrayList<>();
    int sampleAxis = last.space().rank() - 1;
    for (int axis = 0; axis < sampleAxis; axis++) {
      StripGroup.of(last, axis, divided, lanes)
          .map(group -> grow(group, earlier))
          .filter(group -> round == Round.ANY || hasGemm(group))
          .ifPresent(group -> candidates.add(new Candidate(group, new StripCutting(group, room))));
    }
    return candidates.stream()
        .filter(this::pays)
        .max(Comparator.comparingDouble(found -> found.cutting.passed()));
  }

  private boolean pays(Candidate candidate) {
    boolean passesHalfTheCache = 2 * candidate.cutting.passed() > room;
    return candidate.cutting.count() > 1 && passesHalfTheCache;
  }

  private static boolean hasGemm(StripGroup group) {
    return group.members().stream().anyMatch(member -> isGemm(member.statement()));
  }

  private static boolean isGemm(Statement statement) {
    return statement instanceof Product product && product.form() instanceof Product.Gemm;
  }

  /**
   * Adds producers to a group. It runs in its last member's place, so a producer must be free to
   * move there: past the statements that stay behind, whose reads and writes are noted on the way.
   */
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

  /** Takes a group's other members out of the open statements, and cuts the group. */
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
