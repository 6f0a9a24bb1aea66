package dev.argand.conformance.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the pages of the manual. */
public final class Pages {
  static final Path ROOT = Path.of(System.getProperty("argand.root")).toAbsolutePath().normalize();
  static final Path DOCS = ROOT.resolve("docs");

  private Pages() {}

  /** The text of a page under docs/. */
  public static String text(String page) {
    return text(DOCS.resolve(page));
  }

  static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A page's code blocks in one language. */
  public static List<String> blocks(String page, String language) {
    return find("(?s)```" + language + "\n(.*?)```", text(page));
  }

  /** The source of a test, in which a page's examples stand so that they are compiled and run. */
  public static String source(Class<?> test) {
    return text(Path.of("src/test/java", test.getName().replace('.', '/') + ".java"));
  }

  /** The first group of each match. */
  static List<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
