package dev.argand.core.internal;

import dev.argand.core.ArgandException;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;

/** Words the error for a misspelt name. */
public final class Suggestions {
  private Suggestions() {}

  /** An error saying that {@code name} is no known {@code kind}, with the nearest name or all. */
  public static ArgandException unknown(String kind, String name, Collection<String> known) {
    String all =
        known.isEmpty() ? "there are none" : "known: " + String.join(", ", new TreeSet<>(known));
    String advice = nearest(name, known).map(near -> "did you mean '" + near + "'?").orElse(all);
    return new ArgandException("unknown " + kind + " '" + name + "'; " + advice);
  }

  /** The known name closest to {@code name}, if it is close enough to be what was meant. */
  public static Optional<String> nearest(String name, Collection<String> known) {
    String typed = name.toLowerCase(Locale.ROOT);
    int allowed = Math.min(typed.length() - 1, Math.max(2, typed.length() / 3));
    return known.stream()
        .filter(candidate -> Math.abs(candidate.length() - typed.length()) <= allowed)
        .filter(
            candidate -> distance(typed, candidate) <= Math.min(allowed, candidate.length() - 1))
        .min(
            Comparator.<String>comparingInt(candidate -> distance(typed, candidate))
                .thenComparingLong(
                    candidate -> typed.chars().filter(c -> candidate.indexOf(c) < 0).count())
                .thenComparing(Comparator.naturalOrder()));
  }

  /** Edits between two words, where swapping neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int best = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          best = Math.min(best, edits[i - 2][j - 2] + 1);
        }
        edits[i][j] = Math.min(best, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
      }
    }
    return edits[a.length()][b.length()];
  }
}
