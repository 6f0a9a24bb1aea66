package dev.argand.io.dataset;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.DataArray;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * What each axis of an array means, a letter for each: {@code n} samples, {@code c} channels,
 * {@code t d h w} time and space, {@code q} a pair of I and Q.
 *
 * @param axes the letters, such as {@code nhwc}
 */
public record Layout(String axes) {
  /** The spatial axes, in the order that a model has them. */
  private static final String SPACE = "tdhw";

  /** Refuses unknown and repeated letters. */
  public Layout {
    axes = axes.toLowerCase(Locale.ROOT);
    if (!axes.matches("[nc" + SPACE + "q]+") || axes.chars().distinct().count() < axes.length()) {
      throw new ArgandException(
          "layout '%s' must name each axis once, from n (samples), c (channels), t, d, h, w (time and space) and q (I and Q)"
              .formatted(axes));
    }
  }

  /** The data as samples [n, channels, *space], or as a signal if it has one axis and no n. */
  public Contents apply(Contents contents) {
    DataArray values = contents.values();
    if (values.shape().rank() != axes.length()) {
      throw new ArgandException(
          "layout '%s' names %d axes, but the data have shape %s"
              .formatted(axes, axes.length(), values.shape()));
    }
    int pair = axes.indexOf('q');
    if (pair >= 0 && (values.domain() == Domain.COMPLEX || values.shape().get(pair) != 2)) {
      throw new ArgandException(
          "layout '%s' needs two real numbers along q, but the data are %s"
              .formatted(axes, values));
    }
    values = pair < 0 ? values : values.pairs(pair);
    String left = axes.replace("q", "");
    int[] space = SPACE.chars().map(left::indexOf).filter(axis -> axis >= 0).toArray();
    if (space.length == 1 && !left.contains("n")) {
      return contents.as(Kind.SIGNAL, values.permute(space[0], left.indexOf('c')));
    }
    IntStream leading = IntStream.of(left.indexOf('n'), left.indexOf('c'));
    return contents.as(
        Kind.ARRAY, values.permute(IntStream.concat(leading, IntStream.of(space)).toArray()));
  }
}
