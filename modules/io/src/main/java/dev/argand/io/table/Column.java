package dev.argand.io.table;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.argand.core.ArgandException;
import dev.argand.core.internal.Suggestions;
import dev.argand.io.internal.ComplexParts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One column of data: a column of the file, or a pair that makes a complex one.
 *
 * @param name for a pair, what its two names share; empty if the file gives none
 * @param re the place in a row of its cell, or of its real part
 * @param im the place of its imaginary part, or −1
 */
record Column(String name, int re, int im) {
  /** What a pair is called when its names, such as I and Q, share nothing. */
  static final String BARE_PAIR = "iq";

  /** Words that start as those of an imaginary part do, and whose twins are words too. */
  private static final Pattern NO_PART = Pattern.compile("im(g|p|port.*)");

  private static final Pattern WORD_BREAK =
      Pattern.compile(
          "[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L})(?=\\p{N})|(?<=\\p{N})(?=\\p{L})");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,7})(?:-(\\d{1,7}))?");

  /** The columns that a selection such as {@code x,y}, {@code I,Q} or {@code 2-5} names, or all. */
  static List<Column> select(TableLayout layout, String selection) {
    List<String> header = layout.header();
    // pandas and R write the row's number first, under no name; pandas reads that back with one.
    int first = header.size() > 1 && header.getFirst().matches("|Unnamed: 0") ? 1 : 0;
    List<Column> all = paired(header, IntStream.range(first, layout.width()).boxed().toList());
    if (selection.isEmpty()) {
      return all;
    }
    Map<String, List<Integer>> byName = new HashMap<>();
    for (Column pair : all) {
      if (pair.im >= 0) {
        byName.put(key(pair.name), List.of(pair.re, pair.im));
      }
    }
    for (int place = 0; place < header.size(); place++) {
      byName.merge(key(header.get(place)), List.of(place), (_, _) -> List.of());
    }
    List<Integer> places = new ArrayList<>();
    for (String name : Splitter.on(',').trimResults().split(selection)) {
      List<Integer> named = byName.get(key(name));
      if (named != null && named.isEmpty()) {
        throw new ArgandException("two columns are called '" + name + "'; pick one by its number");
      }
      places.addAll(named != null ? named : numbered(name, layout));
    }
    return paired(header, places);
  }

  /** The columns, with each pair apart again whose halves a model knows as two real columns. */
  static List<Column> unpaired(List<Column> found, List<String> known, List<String> header) {
    Set<String> keys = known.stream().map(Column::key).collect(Collectors.toSet());
    return found.stream()
        .flatMap(column ->
            column.im >= 0
                    && keys.contains(key(header.get(column.re)))
                    && keys.contains(key(header.get(column.im)))
                ? Stream.of(column.re, column.im).map(at -> new Column(header.get(at), at, -1))
                : Stream.of(column))
        .toList();
  }

  /**
   * The columns with these names, in this order. Others are taken as they come only if the user
   * picked them, or if there is just one and so no order to get wrong.
   */
  static List<Column> matched(List<Column> found, List<String> names, boolean picked) {
    if (found.stream().map(Column::name).toList().equals(names)) {
      List<String> garbled = names.stream().filter(name -> name.contains("\ufffd")).toList();
      if (!picked && Set.copyOf(garbled).size() < garbled.size()) {
        throw new ArgandException(
            "the header is not UTF-8 text, so its columns cannot be told apart; save the file as UTF-8, or pick them by number");
      }
      return found;
    }
    Map<String, List<Column>> byKey =
        found.stream().collect(Collectors.groupingBy(column -> key(column.name)));
    List<String> missing =
        names.stream()
            .filter(name -> byKey.getOrDefault(key(name), List.of()).size() != 1)
            .toList();
    if (missing.isEmpty() && (!picked || found.size() == names.size())) {
      return names.stream()
          .flatMap(name -> byKey.getOrDefault(key(name), List.of()).stream())
          .toList();
    }
    if (picked || (found.size() == 1 && names.size() == 1)) {
      return found;
    }
    throw new ArgandException(
        "expected the columns %s, but '%s' is missing or repeated; to use others in that order, name them with FILE:NAME,NAME"
            .formatted(String.join(", ", names), missing.getFirst()));
  }

  private static List<Integer> numbered(String name, TableLayout layout) {
    Matcher range = RANGE.matcher(name);
    if (!range.matches() && !layout.header().isEmpty()) {
      throw Suggestions.unknown("column", name, layout.header());
    }
    int from = range.matches() ? Integer.parseInt(range.group(1)) : 0;
    int to = from == 0 || range.group(2) == null ? from : Integer.parseInt(range.group(2));
    if (from < 1 || to < from || to > layout.width()) {
      throw new ArgandException(
          "no column '" + name + "'; columns are numbered from 1 to " + layout.width());
    }
    return Ints.asList(IntStream.range(from - 1, to).toArray());
  }

  /** The columns at these places, each pair standing where its first half does. */
  private static List<Column> paired(List<String> header, List<Integer> places) {
    Map<List<String>, Integer> byWords = new HashMap<>();
    if (!header.isEmpty()) {
      places.forEach(place -> byWords.putIfAbsent(words(header.get(place)), place));
    }
    Map<Integer, Column> pairs = new HashMap<>();
    for (int place : header.isEmpty() ? List.<Integer>of() : places) {
      for (Partner partner : partners(words(header.get(place)))) {
        Integer re = byWords.get(partner.words);
        if (re != null && !pairs.containsKey(re) && !pairs.containsKey(place)) {
          Column pair = new Column(partner.pairName, re, place);
          pairs.put(re, pair);
          pairs.put(place, pair);
        }
      }
    }
    return places.stream()
        .map(at ->
            pairs.getOrDefault(at, new Column(header.isEmpty() ? "" : header.get(at), at, -1)))
        .distinct()
        .toList();
  }

  /** What the real part would be called if a column were an imaginary one, and what the pair. */
  private record Partner(List<String> words, String pairName) {
    /** The word at {@code index} becomes {@code real}, and in the pair's name {@code rest}. */
    static Partner of(List<String> words, int index, String real, String rest) {
      List<String> partner = new ArrayList<>(words);
      partner.set(index, real);
      List<String> shared = new ArrayList<>(words);
      shared.set(index, rest);
      shared.remove("");
      return new Partner(partner, shared.isEmpty() ? BARE_PAIR : String.join("_", shared));
    }
  }

  /** The mark of a part is a word, as in x_im, or else starts or ends one, as in Qin or ximag. */
  private static List<Partner> partners(List<String> words) {
    List<Partner> partners = new ArrayList<>();
    for (int index = 0; index < words.size(); index++) {
      String word = words.get(index);
      for (Map.Entry<String, String> mark : ComplexParts.REAL_BY_IMAGINARY.entrySet()) {
        String im = mark.getKey();
        String re = mark.getValue();
        if (word.equals(im)) {
          partners.addFirst(Partner.of(words, index, re, ""));
        } else if (word.startsWith(im) && !NO_PART.matcher(word).matches()) {
          String rest = word.substring(im.length());
          partners.add(Partner.of(words, index, re + rest, rest));
        } else if (word.endsWith(im)) {
          String rest = word.substring(0, word.length() - im.length());
          partners.add(Partner.of(words, index, rest + re, rest));
        }
      }
    }
    return partners;
  }

  private static List<String> words(String name) {
    return Splitter.on(WORD_BREAK)
        .omitEmptyStrings()
        .splitToStream(name)
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }

  /** What two spellings of one name have in common. */
  static String key(String name) {
    return String.join("", words(name));
  }
}
