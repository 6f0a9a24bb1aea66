package dev.argand.io.internal;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** The names that files give to the two parts of a complex number. */
public final class ComplexParts {
  /** The name of the real part by that of the imaginary one, in lower case. */
  public static final ImmutableMap<String, String> REAL_BY_IMAGINARY =
      ImmutableMap.of("imaginary", "real", "imag", "real", "im", "re", "q", "i");

  private ComplexParts() {}

  /** A record's fields with the real part first, if they are the two parts of a number. */
  public static <T> Optional<List<T>> ordered(List<T> fields, Function<T, String> name) {
    if (fields.size() == 2) {
      for (List<T> pair : List.of(fields, fields.reversed())) {
        String re = name.apply(pair.getFirst()).toLowerCase(Locale.ROOT);
        String im = name.apply(pair.getLast()).toLowerCase(Locale.ROOT);
        // The r and i of h5py would pair too much in a table, where I is a real part.
        if (re.equals(REAL_BY_IMAGINARY.get(im)) || (re.equals("r") && im.equals("i"))) {
          return Optional.of(pair);
        }
      }
    }
    return Optional.empty();
  }
}
