package dev.argand.compiler.optimize;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Transposition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Statements that can each be cut along one axis, so that a strip of one needs only the same strip
 * of those before it. It grows backward, from a consumer to its producers.
 */
final class StripGroup {
  /** The first member's rate, which the usual strides and windows divide. */
  private static final long FIRST_RATE = 64 * 27 * 5 * 7;

  private static final int MANY_BLOCKS = 32;

  /**
   * One statement of a group.
   *
   * @param rate its points along the axis in a strip, in proportion to those of the others
   * @param halo the further points that each strip computes again for its readers
   */
  record Member(Statement statement, int axis, long rate, int halo) {
    /** In proportion to the number of strips that it has points for. */
    double span() {
      return (double) (statement.space().get(axis) - halo) / rate;
    }
  }

  /** One access of a member. A read has no mode. */
  record Use(Member member, Access access, Optional<Loop.Mode> mode) {
    Optional<StripWindow> window() {
      return StripWindow.of(access, member.statement.space(), member.axis);
    }

    long advance() {
      return access.stride(member.axis) * member.rate;
    }

    boolean sums() {
      return mode.isPresent() && access.stride(member.axis) == 0;
    }

    boolean combines() {
      return mode.isPresent() && mode.get() != Loop.Mode.SET;
    }

    boolean keepsToItsStrip() {
      return window().filter(window -> window.overhang() == 0).isPresent();
    }
  }

  private final boolean parallel;
  private final int lanes;
  private final List<Member> members = new ArrayList<>();
  private final ListMultimap<Buffer, Use> uses = ArrayListMultimap.create();

  private StripGroup(boolean parallel, int lanes) {
    this.parallel = parallel;
    this.lanes = lanes;
  }

  /** A group of one; if {@code parallel}, its strips will run at the same time. */
  static Optional<StripGroup> of(Statement last, int axis, boolean parallel, int lanes) {
    StripGroup group = new StripGroup(parallel, lanes);
    return group.admit(new Member(last, axis, FIRST_RATE, 0))
        ? Optional.of(group)
        : Optional.empty();
  }

  /** The members, in the order in which they run. */
  List<Member> members() {
    return members.reversed();
  }

  /** The uses of each buffer of the tile. */
  ListMultimap<Buffer, Use> uses() {
    return uses;
  }

  /** Puts a statement first, if it uses a buffer that the group reads and can keep step with it. */
  boolean prepend(Statement statement) {
    // Verdicts are few, and their small statements would force long strips on all the others.
    if (statement.writes().stream().anyMatch(write -> isVerdict(write.buffer()))) {
      return false;
    }
    List<Access> linking =
        statement.accesses().stream()
            .filter(access -> Iterables.any(uses.get(access.buffer()), use -> use.mode.isEmpty()))
            .toList();
    for (int axis = 0; axis < statement.space().rank() - 1; axis++) {
      for (Access access : linking) {
        long advance = uses.get(access.buffer()).getFirst().advance();
        int stride = access.stride(axis);
        if (stride > 0 && advance > 0 && advance % stride == 0) {
          if (admit(new Member(statement, axis, advance / stride, 0))) {
            return true;
          }
          break;
        }
      }
    }
    return false;
  }

  private boolean isVerdict(Buffer buffer) {
    return uses.get(buffer).stream()
        .anyMatch(use ->
            use.member.statement instanceof Product product
                && product.form() instanceof Product.Sparse(Access verdict)
                && verdict.equals(use.access));
  }

  private boolean admit(Member plain) {
    if (!canCut(plain.statement, plain.axis)) {
      return false;
    }
    int halo = 0;
    for (Use own : usesOf(plain)) {
      if (own.sums() ? parallel : own.combines() && !own.keepsToItsStrip()) {
        return false;
      }
      for (Use later : uses.get(own.access.buffer())) {
        if (!own.mode.equals(later.mode)) {
          if (!feeds(own, later)) {
            return false;
          }
          int overhang = later.window().orElseThrow().overhang();
          halo = Math.max(halo, Math.ceilDiv(overhang, own.access.stride(plain.axis)));
        }
      }
    }
    Member member = new Member(plain.statement, plain.axis, plain.rate, halo);
    // One that covers only a part of the others, such as an edge, would leave few strips for all.
    if ((halo > 0 && !canRepeat(member))
        || (!members.isEmpty() && 2 * member.span() < members.getFirst().span())) {
      return false;
    }
    members.add(member);
    for (Use use : usesOf(member)) {
      if (use.access.buffer().region() == Buffer.Region.TILE || use.mode.isPresent()) {
        uses.put(use.access.buffer(), use);
      }
    }
    return true;
  }

  /** A halo would spread to every earlier statement, so the one that has it ends the chain. */
  private static boolean feeds(Use write, Use later) {
    return write.mode.isPresent()
        && write.keepsToItsStrip()
        && later.member.halo == 0
        && write.advance() == later.advance()
        && later.window().map(StripWindow::pitch).equals(write.window().map(StripWindow::pitch));
  }

  private boolean canRepeat(Member member) {
    return member.statement instanceof Loop
        && usesOf(member).stream()
            .noneMatch(use ->
                use.combines() || uses.get(use.access.buffer()).stream().anyMatch(Use::combines));
  }

  private boolean canCut(Statement statement, int axis) {
    return statement.space().get(axis) > 1
        && statement.accesses().stream().anyMatch(access -> access.stride(axis) != 0)
        && ((statement instanceof Loop loop
                && !(parallel && overhangs(loop))
                && keepsBlocks(loop, axis))
            || (statement instanceof Product product
                && product.role(axis) == Product.Role.N
                && isCutByColumns(product)));
  }

  /** A transposition that is cut narrower than its square blocks would go number by number. */
  private boolean keepsBlocks(Loop loop, int axis) {
    return loop.space().get(axis) >= MANY_BLOCKS * lanes
        || Transposition.of(loop, lanes).isEmpty()
        || Transposition.of(new Loop(loop.space().with(axis, 1), loop.stores()), lanes).isPresent();
  }

  private static boolean isCutByColumns(Product product) {
    return product.form() instanceof Product.Gemm
        || (product.form() instanceof Product.Sparse && !product.accumulates());
  }

  /** A vector that overhangs a short row writes its neighbours back, which a thread may own. */
  boolean overhangs(Statement statement) {
    return statement instanceof Loop loop && loop.mayOverhang(lanes);
  }

  private static List<Use> usesOf(Member member) {
    List<Use> found = new ArrayList<>();
    member.statement.reads().forEach(read -> found.add(new Use(member, read, Optional.empty())));
    if (member.statement instanceof Loop loop) {
      loop.stores()
          .forEach(store -> found.add(new Use(member, store.target(), Optional.of(store.mode()))));
    } else if (member.statement instanceof Product product) {
      Loop.Mode mode = product.accumulates() ? Loop.Mode.ADD : Loop.Mode.SET;
      product.writes().forEach(write -> found.add(new Use(member, write, Optional.of(mode))));
    }
    return found;
  }
}
