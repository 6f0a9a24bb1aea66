package dev.argand.io;

import dev.argand.core.ArgandException;
import dev.argand.core.internal.Suggestions;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where data lies: {@code FILE} or {@code FILE:NAME}. The file {@code -} is standard input or
 * output.
 *
 * @param file the file
 * @param selection an array's name, columns or a sample type; may be empty
 */
public record Location(Path file, String selection) {
  private static final Pattern WITH_SELECTION = Pattern.compile("(?s)(.*?\\.[\\w*-]+):(.*)");
  // A pipe's name need not have an ending.
  private static final Pattern WITH_TYPE =
      Pattern.compile("(?si)(-(?=:)|.+(?=:[rc][fiu]\\d+(?:[_-][lb]e)?$)):(.*)");
  private static final Pattern GLOB_PIECE = Pattern.compile("\\*\\*/|\\*+|\\?|[^*?]+");
  private static final Pattern DIGITS = Pattern.compile("\\d{1,19}");

  /** Counts as people do, with 2 before 10. */
  private static final Comparator<String> NATURAL =
      Comparator.<String, String>comparing(name ->
              DIGITS
                  .matcher(name)
                  .replaceAll(number -> "0".repeat(19 - number.group().length()) + "$0"))
          .thenComparing(Comparator.naturalOrder());

  /** The location as a user types it. A file that exists is never split at a colon. */
  public static Location parse(String text) {
    Matcher parts = WITH_SELECTION.matcher(text);
    if (!parts.matches()) {
      parts = WITH_TYPE.matcher(text);
    }
    try {
      return new File(text).exists() || !parts.matches()
          ? new Location(Path.of(text), "")
          : new Location(Path.of(parts.group(1)), parts.group(2));
    } catch (InvalidPathException e) {
      throw new ArgandException("'" + text + "' is not a file name: " + e.getReason(), e);
    }
  }

  /**
   * Locations as a user types them, each perhaps after one of these names and {@code =}. Those with
   * no name are under the empty one. A file that exists is never split.
   */
  public static Map<String, List<Location>> byName(List<String> texts, Collection<String> names) {
    Map<String, List<Location>> named = new LinkedHashMap<>();
    for (String text : texts) {
      String name = text.substring(0, Math.max(0, text.indexOf('=')));
      boolean isNamed = names.contains(name) && !Files.exists(parse(text).file());
      Location location = parse(isNamed ? text.substring(name.length() + 1) : text);
      if (!isNamed
          && name.matches("[\\w-]+")
          && !location.isPattern()
          && !Files.exists(location.file())
          && Files.exists(parse(text.substring(name.length() + 1)).file())) {
        throw Suggestions.unknown("name", name, names).at(text);
      }
      named.computeIfAbsent(isNamed ? name : "", _ -> new ArrayList<>()).add(location);
    }
    return named;
  }

  /** Whether it is {@code -}, for standard input or output. */
  public boolean isStandard() {
    return file.toString().equals("-");
  }

  /** Whether it is that, a named pipe or a device, which passes once from start to end. */
  public boolean isPipe() {
    try {
      return isStandard() || Files.readAttributes(file, BasicFileAttributes.class).isOther();
    } catch (IOException _) {
      return false;
    }
  }

  /** Whether the file's name has {@code *} or {@code ?} and stands for many. */
  public boolean isPattern() {
    return hasWildcard(file) && !Files.exists(file);
  }

  private static boolean hasWildcard(Path path) {
    return path.toString().contains("*") || path.toString().contains("?");
  }

  /**
   * The files that this stands for, in order, by what the wildcards matched. A plain location
   * stands for itself, under the empty name.
   */
  public SortedMap<String, Location> expand() {
    SortedMap<String, Location> found = new TreeMap<>(NATURAL);
    if (!isPattern()) {
      found.put("", this);
      return found;
    }
    Path folder = file;
    while (folder != null && hasWildcard(folder)) {
      folder = folder.getParent();
    }
    Path base = folder == null ? Path.of("") : folder;
    Path glob = folder == null ? file : file.subpath(base.getNameCount(), file.getNameCount());
    Pattern pattern = regex(slashed(glob));
    int depth = glob.toString().contains("**") ? Integer.MAX_VALUE : glob.getNameCount();
    try (Stream<Path> files = Files.walk(base, depth, FileVisitOption.FOLLOW_LINKS)) {
      for (Path each : files.filter(Files::isRegularFile).toList()) {
        Matcher match = pattern.matcher(slashed(base.relativize(each)));
        if (match.matches() && !each.getFileName().toString().startsWith(".")) {
          found.put(wildcards(match), new Location(each, selection));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw new ArgandException(file + ": cannot list the folder " + base, e);
    }
    if (found.isEmpty()) {
      throw new ArgandException(file + ": no file matches this pattern");
    }
    return found;
  }

  private static String slashed(Path path) {
    return path.toString().replace(File.separatorChar, '/');
  }

  private static Pattern regex(String glob) {
    return Pattern.compile(
        GLOB_PIECE
            .matcher(glob)
            .results()
            .map(piece -> piece.group())
            .map(piece ->
                switch (piece.charAt(0)) {
                  case '*' -> piece.equals("**/") ? "(?:(.*)/)?" : "([^/]*)";
                  case '?' -> "([^/])";
                  default -> Pattern.quote(piece);
                })
            .collect(Collectors.joining()));
  }

  private static String wildcards(Matcher match) {
    return IntStream.rangeClosed(1, match.groupCount())
        .mapToObj(match::group)
        .filter(Objects::nonNull)
        .collect(Collectors.joining("/"));
  }

  @Override
  public String toString() {
    return selection.isEmpty() ? file.toString() : file + ":" + selection;
  }
}
