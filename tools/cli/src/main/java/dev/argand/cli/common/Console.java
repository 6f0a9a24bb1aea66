package dev.argand.cli.common;

import com.google.common.base.CharMatcher;
import dev.argand.core.internal.Json;
import dev.argand.job.output.Outputs;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Results go to standard output and all else to standard error, with users' text kept as text. */
public final class Console {
  private static final CharMatcher CONTROL =
      CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\n\t"));

  /** Set by the launcher if standard error is a terminal. */
  private static final @Nullable Integer COLUMNS = Integer.getInteger("argand.terminal.columns");

  private final CommandLine command;

  /** The streams of this command. */
  public Console(CommandLine command) {
    this.command = command;
  }

  /** Prints a line of results. */
  public void result(String line) {
    command.getOut().println(CONTROL.replaceFrom(line, '?'));
  }

  /** Prints maps, lists, numbers and text as one line of JSON. */
  public void json(Object value) {
    command.getOut().println(Json.print(value));
  }

  /** Prints named results, as JSON or one to a line. */
  public void results(Map<String, ?> results, boolean asJson) {
    if (asJson) {
      json(results);
      return;
    }
    int width = results.keySet().stream().mapToInt(String::length).max().orElse(0);
    results.forEach(
        (name, value) -> result(name + " ".repeat(width + 2 - name.length()) + text(value)));
  }

  /** A value as people read it, with numbers to five digits. */
  public static String text(Object value) {
    return value instanceof Double number
        ? String.format(Locale.ROOT, "%.5g", number)
        : value.toString();
  }

  /** Prints a message. */
  public void note(String line) {
    eraseProgress();
    command.getErr().println(CONTROL.replaceFrom(line, '?'));
  }

  /** Says that an earlier file was kept under this name. */
  public void kept(Path backup) {
    note(Outputs.kept(backup));
  }

  /** A display of progress on standard error. */
  ProgressBar progress() {
    return new ProgressBar(
        command.getErr(), COLUMNS == null ? OptionalInt.empty() : OptionalInt.of(COLUMNS));
  }

  void eraseProgress() {
    if (COLUMNS != null) {
      command.getErr().append(ProgressBar.ERASE_LINE).flush();
    }
  }
}
