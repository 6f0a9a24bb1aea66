package dev.argand.cli.common;

import java.io.PrintWriter;
import java.time.Duration;

/** A bar that redraws itself on a terminal; elsewhere, a plain line now and then. */
public final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 20;
  private static final String ERASE_REST = "\u001b[K";

  private final PrintWriter err;
  private final boolean terminal;
  private final long interval;
  private long shown = System.nanoTime();
  private long firstShown;
  private double doneAtStart = Double.NaN;

  ProgressBar(PrintWriter err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
    this.interval = Duration.ofMillis(terminal ? 100 : 5000).toNanos();
  }

  /** Whether it is time to {@link #show} again. Cheap enough to ask at every step. */
  public boolean isDue() {
    return System.nanoTime() - shown >= interval;
  }

  /** Shows the fraction that is done, with an estimate of the time left. */
  public void show(double done, String status) {
    shown = System.nanoTime();
    String left = "";
    if (Double.isNaN(doneAtStart)) {
      doneAtStart = done;
      firstShown = shown;
    } else if (done > doneAtStart) {
      long seconds =
          (long) ((double) (shown - firstShown) / 1e9 * (1 - done) / (done - doneAtStart));
      left = "  %d:%02d left".formatted(seconds / 60, seconds % 60);
    }
    String line = "%3d%%  %s%s".formatted((int) (100 * done), status, left);
    int filled = Math.clamp((long) (done * WIDTH), 0, WIDTH);
    if (terminal) {
      err.print("\r" + "█".repeat(filled) + "░".repeat(WIDTH - filled) + " " + line + ERASE_REST);
      err.flush();
    } else {
      err.println(line);
    }
  }

  @Override
  public void close() {
    if (terminal) {
      err.print("\r" + ERASE_REST);
      err.flush();
    }
  }
}
