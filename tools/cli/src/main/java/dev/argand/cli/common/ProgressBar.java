package dev.argand.cli.common;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.OptionalInt;

/** A bar that redraws itself on a terminal; elsewhere, a plain line now and then. */
final class ProgressBar {
  static final String ERASE_LINE = "\r\u001b[K";

  /** Around the bar, so that it keeps to one line in a window that is made narrower. */
  private static final String NO_WRAPPING = "\u001b[?7l";

  private static final String WRAPPING = "\u001b[?7h";

  private static final int WIDEST = 20;
  private static final int NARROWEST = 5;
  private static final int USUAL_COLUMNS = 80;

  private final PrintWriter err;
  private final OptionalInt columns;
  private final long interval;
  private long shown = System.nanoTime();
  private long firstShown;
  private double doneAtStart = Double.NaN;

  /** There are columns on a terminal: 0 if it does not know its size. */
  ProgressBar(PrintWriter err, OptionalInt columns) {
    this.err = err;
    this.columns = columns.orElse(1) > 0 ? columns : OptionalInt.of(USUAL_COLUMNS);
    this.interval = Duration.ofMillis(columns.isPresent() ? 100 : 5000).toNanos();
  }

  /** Whether it is time to {@link #show} again. Cheap enough to ask at every step. */
  boolean isDue() {
    return System.nanoTime() - shown >= interval;
  }

  /** Shows the fraction that is done, with an estimate of the time left. */
  void show(double done, String status) {
    shown = System.nanoTime();
    String line = "%3d%%  %s%s".formatted((int) (100 * done), status, timeLeft(done));
    if (columns.isPresent()) {
      // Some terminals wrap as soon as the last column is written.
      err.print(ERASE_LINE + NO_WRAPPING + fitted(line, done, columns.getAsInt() - 1) + WRAPPING);
      err.flush();
    } else {
      err.println(line);
    }
  }

  private String timeLeft(double done) {
    if (Double.isNaN(doneAtStart)) {
      doneAtStart = done;
      firstShown = shown;
    }
    if (done <= doneAtStart) {
      return "";
    }
    double secondsSoFar = (double) (shown - firstShown) / 1e9;
    long seconds = (long) (secondsSoFar * (1 - done) / (done - doneAtStart));
    return "  %d:%02d left".formatted(seconds / 60, seconds % 60);
  }

  /** The line behind a bar, which shrinks and then goes where room is short. */
  private static String fitted(String line, double done, int room) {
    int width = Math.min(WIDEST, room - line.length() - 1);
    if (width < NARROWEST) {
      return line.substring(0, Math.min(line.length(), room));
    }
    int filled = Math.clamp((long) (done * width), 0, width);
    return "█".repeat(filled) + "░".repeat(width - filled) + " " + line;
  }
}
