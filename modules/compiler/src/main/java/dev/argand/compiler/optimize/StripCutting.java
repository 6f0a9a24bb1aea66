package dev.argand.compiler.optimize;

import com.google.common.collect.Multiset;
import com.google.common.math.LongMath;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.optimize.StripGroup.Member;
import dev.argand.compiler.optimize.StripGroup.Use;
import dev.argand.core.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Chooses the length of a group's strips, and shrinks the buffers that only the group uses. */
final class StripCutting {
  /** The fewest numbers that a strip holds of each row. */
  private static final int SHORTEST = 64;

  /** A halo is at most this part of a strip. */
  private static final int HALO_PART = 8;

  private record Advancing(Buffer buffer, int stride) {}

  /** The room for one strip of a buffer whose rows were {@code pitch} apart. */
  private record Shrunk(Buffer buffer, int pitch) {
    Access move(Access access) {
      int[] strides = access.strides();
      for (int axis = 0; axis < strides.length; axis++) {
        strides[axis] = strides[axis] % pitch == 0 ? move(strides[axis]) : strides[axis];
      }
      return new Access(buffer, move(access.offset()), strides);
    }

    private int move(int place) {
      return place / pitch * buffer.pitch() + place % pitch;
    }
  }

  private final StripGroup group;
  private final long unit;

  /** Each strip reads all the weights again, and needs more columns if they are not in cache. */
  private final boolean spillsWeights;

  private final Map<Buffer, Shrunk> shrunk = new HashMap<>();
  private final Map<Advancing, Buffer> advancing = new HashMap<>();
  private int units = 1;

  /** Aims at strips that touch no more than {@code room} numbers. */
  StripCutting(StripGroup group, long room) {
    this.group = group;
    unit = group.members().stream().mapToLong(Member::rate).reduce(0, LongMath::gcd);
    spillsWeights =
        group.members().stream()
                .mapToDouble(member ->
                    member.statement() instanceof Product product
                            && product.form() instanceof Product.Gemm outer
                        ? outer.packed().orElse(product.left().getFirst().buffer()).size()
                        : 0)
                .sum()
            > room;
    double touched = group.uses().keySet().stream().mapToDouble(Buffer::size).sum();
    while (count() > 1
        && (group.members().stream().anyMatch(this::isShort) || 2 * touched <= room * count())) {
      units *= 2;
    }
  }

  int count() {
    return group.members().stream()
        .mapToInt(member -> (int) ((length(member) - member.halo()) / points(member)))
        .min()
        .orElseThrow();
  }

  /** The numbers that the group both writes and reads, and so finds in cache. */
  double passed() {
    return group.uses().asMap().entrySet().stream()
        .filter(entry ->
            entry.getValue().stream().map(use -> use.mode().isPresent()).distinct().count() > 1)
        .mapToDouble(entry -> entry.getKey().size())
        .sum();
  }

  /** The group as one statement; {@code allUses} counts each buffer's uses in the whole program. */
  Strips cut(Multiset<Buffer> allUses) {
    int count = count();
    ToIntFunction<Member> usual = member -> (int) points(member) + member.halo();
    ToIntFunction<Member> last = member -> length(member) - (count - 1) * (int) points(member);
    Map<Buffer, Integer> extents = new HashMap<>();
    for (Buffer buffer : group.uses().keySet()) {
      List<Use> uses = group.uses().get(buffer);
      if (uses.size() == allUses.count(buffer) && staysInStrips(uses)) {
        extents.put(buffer, extent(uses, last));
      }
    }
    keepPlanesAlike(extents);
    extents.forEach((buffer, extent) -> shrunk.put(buffer, shrink(buffer, extent)));
    List<Statement> body = statements(usual);
    List<Statement> lastBody = statements(last);
    return new Strips(
        count,
        body,
        lastBody,
        group.uses().values().stream().noneMatch(Use::sums)
            && Stream.concat(body.stream(), lastBody.stream()).noneMatch(group::overhangs),
        group.members().stream().map(Member::statement).toList());
  }

  private long points(Member member) {
    return member.rate() / unit * units;
  }

  private static int length(Member member) {
    return member.statement().space().get(member.axis());
  }

  private boolean isShort(Member member) {
    Shape space = member.statement().space();
    Access access =
        member.statement().accesses().reversed().stream()
            .filter(each -> each.stride(member.axis()) != 0)
            .findFirst()
            .orElseThrow();
    double numbers = (double) points(member);
    for (int axis = 0; axis < space.rank(); axis++) {
      int stride = Math.abs(access.stride(axis));
      numbers *=
          stride > 0 && stride < Math.abs(access.stride(member.axis())) ? space.get(axis) : 1;
    }
    if (member.statement() instanceof Product product) {
      double columns = (double) points(member) * product.count(Product.Role.N) / length(member);
      numbers = Math.min(numbers, spillsWeights ? columns / 4 : columns);
    }
    return numbers < SHORTEST || points(member) < (long) HALO_PART * member.halo();
  }

  private static boolean staysInStrips(List<Use> uses) {
    Use first = uses.getFirst();
    return uses.stream()
        .allMatch(use ->
            use.window().isPresent()
                && use.window()
                    .map(StripWindow::pitch)
                    .equals(first.window().map(StripWindow::pitch))
                && use.advance() == first.advance()
                && (use.mode().isEmpty() || use.keepsToItsStrip()));
  }

  private static int extent(List<Use> uses, ToIntFunction<Member> longest) {
    return uses.stream()
        .mapToInt(use -> use.window().orElseThrow().extent(longest.applyAsInt(use.member())))
        .max()
        .orElseThrow();
  }

  /** The planes of a product's operand share a region and strides: they shrink alike, or stay. */
  private void keepPlanesAlike(Map<Buffer, Integer> extents) {
    List<List<Buffer>> operands =
        group.members().stream()
            .flatMap(member ->
                member.statement() instanceof Product product
                    ? Stream.of(product.right(), product.result())
                    : Stream.empty())
            .map(planes -> planes.stream().map(Access::buffer).toList())
            .toList();
    for (Map<Buffer, Integer> before = Map.of(); !before.equals(extents); ) {
      before = Map.copyOf(extents);
      for (List<Buffer> planes : operands) {
        if (extents.keySet().containsAll(planes)) {
          int longest =
              planes.stream().mapToInt(plane -> extents.getOrDefault(plane, 0)).max().orElseThrow();
          planes.forEach(plane -> extents.put(plane, longest));
        } else {
          planes.forEach(extents::remove);
        }
      }
    }
  }

  private Shrunk shrink(Buffer buffer, int extent) {
    int pitch = group.uses().get(buffer).getFirst().window().orElseThrow().pitch();
    int shorter = WorkerMemory.inOddLines(extent);
    return new Shrunk(
        Buffer.ofRows(Buffer.Region.STRIP, Math.ceilDiv(buffer.size(), pitch) * shorter, shorter),
        pitch);
  }

  private List<Statement> statements(ToIntFunction<Member> points) {
    return group.members().stream()
        .map(member -> {
          Shape space = member.statement().space().with(member.axis(), points.applyAsInt(member));
          return Strips.over(member.statement(), space, access -> move(access, member));
        })
        .toList();
  }

  private Access move(Access access, Member member) {
    Shrunk room = shrunk.get(access.buffer());
    if (room != null) {
      return room.move(access);
    }
    int stride = access.stride(member.axis()) * (int) points(member);
    Buffer seen =
        advancing.computeIfAbsent(
            new Advancing(access.buffer(), stride), key -> key.buffer.advancing(stride));
    return new Access(seen, access.offset(), access.strides());
  }
}
