package dev.argand.nn.stream;

import dev.argand.core.graph.Node;
import dev.argand.nn.stream.Recipe.Read;
import dev.argand.nn.stream.Window.Stage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The positions of a stage that earlier blocks computed and this one reads. They are counted in a
 * window that starts with the context, so they are the same for every block. The block computes the
 * stage from {@code to} on.
 */
record History(int from, int to) {
  boolean isEmpty() {
    return from == to;
  }

  /** These positions, and any earlier ones of a span. */
  History backTo(Span wanted) {
    return new History(Math.min(from, wanted.from()), to);
  }

  /** Where they lie in a stage that has had so many instants after the context. */
  Span after(Stage stage, int instants) {
    return stage.span(from + stage.advance(instants), to + stage.advance(instants));
  }

  /**
   * A span of the stage, from the positions that were kept and the new ones, which go up to {@code
   * end}. A primitive that is computed whole asks for more than those. No result reads what comes
   * of the rest, so the nearest position stands in for it, at which a logarithm is finite too.
   *
   * @param kept the history's values; null if it is empty
   */
  Recipe recipe(Stage stage, @Nullable Node kept, int end, Span asked) {
    Span wanted = inTime(stage, asked);
    Span held = stage.span(from, end);
    return new Recipe(
        end > to ? List.of(new Read(stage.value(), stage.span(to, end))) : List.of(),
        fresh -> {
          List<Node> pieces = new ArrayList<>(fresh);
          if (kept != null) {
            pieces.addFirst(kept);
          }
          Span all = held.hull(wanted);
          Node joined = extended(Node.concat(held.axis(), pieces), held, all);
          Node part = wanted.of(joined, all);
          return asked.equals(wanted) ? part : asked.of(part);
        });
  }

  /** The positions in time that hold a span of a stage. */
  static Span inTime(Stage stage, Span span) {
    Span all = stage.span(0, stage.size());
    return span.axis() == all.axis() ? span : all;
  }

  private static Node extended(Node value, Span held, Span all) {
    List<Node> pieces = new ArrayList<>(List.of(value));
    if (all.from() < held.from()) {
      pieces.addFirst(value.stride(held.axis(), 0, held.from() - all.from(), 0));
    }
    if (all.to() > held.to()) {
      pieces.add(value.stride(held.axis(), held.length() - 1, all.to() - held.to(), 0));
    }
    return Node.concat(held.axis(), pieces);
  }
}
