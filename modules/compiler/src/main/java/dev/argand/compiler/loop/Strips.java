package dev.argand.compiler.loop;

import dev.argand.core.Shape;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Statements that run together on one strip of their spaces after another, so that what they pass
 * on is still in cache. Their accesses are those of the first strip, and see a longer-lived buffer
 * through {@link Buffer#advancing}.
 *
 * @param count the number of strips
 * @param body the statements of each strip but the last
 * @param last those of the last strip, which also takes what is left over
 * @param independent whether strips may run at the same time
 * @param sources the statements as they were before they were cut
 */
public record Strips(
    int count,
    List<Statement> body,
    List<Statement> last,
    boolean independent,
    List<Statement> sources)
    implements Statement {
  /** A loop or product, as strips hold them, over another space and with its accesses changed. */
  public static Statement over(Statement member, Shape space, UnaryOperator<Access> change) {
    return member instanceof Loop loop
        ? loop.over(space, change)
        : ((Product) member).over(space, change);
  }

  @Override
  public Shape space() {
    return Shape.of(count, 1);
  }

  @Override
  public List<Access> reads() {
    return body.stream().flatMap(statement -> statement.reads().stream()).toList();
  }

  @Override
  public List<Access> writes() {
    return body.stream().flatMap(statement -> statement.writes().stream()).toList();
  }

  @Override
  public int cost() {
    return (int) body.stream().mapToDouble(Statement::work).sum();
  }

  @Override
  public boolean sumsSamples() {
    return body.stream().anyMatch(Statement::sumsSamples);
  }

  @Override
  public Strips forSamples(int samples) {
    List<List<Statement>> both =
        Stream.of(body, last)
            .map(list ->
                list.stream()
                    .map(each -> each.sumsSamples() ? each.forSamples(samples) : each)
                    .toList())
            .toList();
    return new Strips(count, both.getFirst(), both.getLast(), independent, sources);
  }
}
