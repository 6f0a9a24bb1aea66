package dev.argand.cli.theory;

import com.google.common.collect.Lists;
import dev.argand.theory.DataLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A memory profile as a bar chart in text, over a line that marks the model's window. */
final class MemoryPicture {
  private static final int WIDTH = 70;
  private static final int DB_PER_LINE = 10;
  private static final int LINES = 6;
  private static final String MARGIN = " ".repeat(8);

  private MemoryPicture() {}

  static List<String> lines(DataLimits.Profile profile) {
    int offsets = profile.sharesDb().size();
    int perColumn = Math.ceilDiv(offsets, WIDTH);
    List<List<Double>> shares = Lists.partition(profile.sharesDb(), perColumn);
    List<List<Boolean>> isRead = Lists.partition(profile.isRead(), perColumn);
    List<String> lines = new ArrayList<>();
    for (int line = 1; line <= LINES; line++) {
      int level = -line * DB_PER_LINE;
      StringBuilder bars = new StringBuilder(String.format(Locale.ROOT, "%4d dB ", level));
      for (int column = 0; column < shares.size(); column++) {
        bars.append(mark(shares.get(column), isRead.get(column), level));
      }
      lines.add(bars.toString().stripTrailing());
    }
    StringBuilder window = new StringBuilder(" window ");
    isRead.forEach(column -> window.append(column.contains(true) ? '=' : '.'));
    lines.add(window.toString());
    lines.add(scale(profile.first(), offsets, perColumn));
    return lines;
  }

  /** Where offsets share a column, one that is not read shows in front. */
  private static char mark(List<Double> shares, List<Boolean> isRead, int level) {
    char mark = ' ';
    for (int at = 0; at < shares.size() && mark != 'o'; at++) {
      if (shares.get(at) >= level) {
        mark = isRead.get(at) ? '#' : 'o';
      }
    }
    return mark;
  }

  /** Round offsets, each with its last digit under its column. */
  private static String scale(int first, int offsets, int perColumn) {
    int step = perColumn == 1 ? 5 : 10 * perColumn;
    StringBuilder scale = new StringBuilder(" offset");
    for (int offset = Math.ceilDiv(first, step) * step; offset < first + offsets; offset += step) {
      String label = String.valueOf(offset);
      int gap =
          MARGIN.length() + (offset - first) / perColumn + 1 - label.length() - scale.length();
      if (gap > 0) {
        scale.repeat(' ', gap).append(label);
      }
    }
    return scale.toString();
  }
}
