package dev.argand.compiler.loop;

import dev.argand.core.Shape;
import dev.argand.core.graph.Primitive.Scan;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Statements that run once for each step of a scan. Their accesses are those of step 0, and their
 * {@link Loop}s see the sequences through {@link Buffer#stepping}.
 *
 * @param count the number of steps
 * @param direction the order of the steps
 * @param body the statements of one step
 * @param reads each buffer from outside that the body reads, {@linkplain #whole whole}
 * @param writes each buffer that the body writes and that outlasts a step, whole
 */
public record Iteration(
    int count,
    Scan.Direction direction,
    List<Statement> body,
    List<Access> reads,
    List<Access> writes)
    implements Statement {
  /** A buffer's two ends, which stand for all of it. */
  private static final Shape ENDS = Shape.of(2, 1);

  /**
   * An iteration whose body writes the {@code lasting} buffers, and others only for its own use.
   */
  public static Iteration of(
      int count, Scan.Direction direction, List<Statement> body, Collection<Buffer> lasting) {
    Set<Buffer> written = owners(body, Statement::writes);
    Set<Buffer> read = owners(body, Statement::reads);
    read.removeIf(buffer -> written.contains(buffer) && !lasting.contains(buffer));
    written.retainAll(lasting);
    return new Iteration(count, direction, body, whole(read), whole(written));
  }

  private static Set<Buffer> owners(
      List<Statement> body, Function<Statement, List<Access>> accesses) {
    return body.stream()
        .flatMap(accesses.andThen(List::stream))
        .map(access -> access.buffer().owner())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static List<Access> whole(Set<Buffer> buffers) {
    return buffers.stream().map(buffer -> new Access(buffer, 0, buffer.size() - 1, 0)).toList();
  }

  /** The same iteration, with other statements that use the same buffers. */
  public Iteration with(List<Statement> other) {
    return new Iteration(count, direction, other, reads, writes);
  }

  @Override
  public Shape space() {
    return ENDS;
  }

  @Override
  public int cost() {
    return (int) (work() / ENDS.size());
  }

  @Override
  public double work() {
    return count * body.stream().mapToDouble(Statement::work).sum();
  }

  @Override
  public boolean sumsSamples() {
    return body.stream().anyMatch(Statement::sumsSamples);
  }

  @Override
  public Iteration forSamples(int samples) {
    return with(
        body.stream().map(each -> each.sumsSamples() ? each.forSamples(samples) : each).toList());
  }
}
