package dev.argand.cli.theory;

import com.google.common.base.Strings;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Text in columns. */
final class Tables {
  private Tables() {}

  static List<String> aligned(List<List<String>> rows) {
    int[] widths =
        IntStream.range(0, rows.getFirst().size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    return rows.stream()
        .map(row ->
            IntStream.range(0, widths.length)
                .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
                .collect(Collectors.joining("  "))
                .stripTrailing())
        .toList();
  }
}
