package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and checks Einstein's notation. */
final class Einstein {
  private static final Pattern NOTATION = Pattern.compile("([a-zA-Z]*),([a-zA-Z]*)->([a-zA-Z]*)");

  private Einstein() {}

  static Node contract(String notation, Node left, Node right) {
    Matcher terms = NOTATION.matcher(notation);
    checkArgument(terms.matches(), "'%s' is not of the form 'ab,bc->ac'", notation);
    Map<Integer, Integer> sizes = new HashMap<>();
    label(terms.group(1), left.shape(), sizes);
    label(terms.group(2), right.shape(), sizes);
    for (int term = 1; term <= 3; term++) {
      checkArgument(
          terms.group(term).chars().distinct().count() == terms.group(term).length(),
          "'%s' repeats a label in one term",
          notation);
    }
    checkArgument(
        notation
            .chars()
            .filter(Character::isLetter)
            .allMatch(label -> notation.indexOf(label) != notation.lastIndexOf(label)),
        "'%s' has a label in one term only",
        notation);
    Shape shape =
        Shape.of(
            terms
                .group(3)
                .chars()
                .map(label -> Objects.requireNonNull(sizes.get(label)))
                .toArray());
    return new Node(
        new Primitive.Contract(terms.group(1), terms.group(2), terms.group(3)),
        List.of(left, right),
        shape);
  }

  private static void label(String labels, Shape shape, Map<Integer, Integer> sizes) {
    checkArgument(labels.length() == shape.rank(), "'%s' does not label shape %s", labels, shape);
    for (int axis = 0; axis < shape.rank(); axis++) {
      Integer known = sizes.put((int) labels.charAt(axis), shape.get(axis));
      checkArgument(
          known == null || known == shape.get(axis),
          "axis %s has sizes %s and %s",
          labels.charAt(axis),
          known,
          shape.get(axis));
    }
  }
}
