package dev.argand.io.dataset;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.DataFiles;
import dev.argand.io.Format;
import dev.argand.io.Location;
import dev.argand.nn.Network;
import dev.argand.nn.internal.NamedArrays;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Opens the files that options name, holding tables to the columns that a network knows. */
final class Sources {
  static final String INPUT = "input";
  static final String TARGET = "target";

  private static final String COLUMNS = ".columns";

  private final Map<String, String> known;
  private final Map<String, String> seen = new TreeMap<>();
  private final ReadOptions options;

  Sources(Network network, ReadOptions options) {
    this.known = network.notes();
    this.options = options;
  }

  /** The names of the columns that were read, as notes for the network. */
  Map<String, String> notes() {
    return seen;
  }

  List<String> columns(String role) {
    String joined = seen.getOrDefault(role + COLUMNS, known.getOrDefault(role + COLUMNS, ""));
    return joined.isEmpty() ? List.of() : Splitter.on('\n').splitToList(joined);
  }

  /** Each file, by what the pattern matched in its name. */
  Map<String, Contents> open(Location location, String role) {
    Map<String, Contents> files = new LinkedHashMap<>();
    location
        .expand()
        .forEach((name, file) -> {
          Contents data = DataFiles.read(file, columns(role));
          if (!data.columns().isEmpty()) {
            List<String> lines =
                data.columns().stream().map(each -> each.replace('\n', ' ')).toList();
            seen.putIfAbsent(role + COLUMNS, String.join("\n", lines));
          }
          files.put(name, data);
        });
    return files;
  }

  /** Each file of the inputs, in the form for the model, with several inputs joined as channels. */
  Map<String, Contents> inputs(List<Location> locations, String role, Arranger arranger) {
    List<Map<String, Contents>> all = new ArrayList<>();
    for (Location location : locations) {
      all.add(open(location, all.isEmpty() ? role : role + (all.size() + 1)));
      requirePartners(
          locations.getFirst(), all.getFirst().keySet(), location, all.getLast().keySet());
    }
    Map<String, Contents> joined = new LinkedHashMap<>();
    for (String name : all.getFirst().keySet()) {
      joined.put(
          name,
          at(
              place(locations.getFirst(), name),
              () -> {
                List<Contents> channels =
                    all.stream()
                        .map(files -> files.get(name))
                        .map(data -> options.layout().map(axes -> axes.apply(data)).orElse(data))
                        .map(arranger::vectorAsRecording)
                        .toList();
                return arranger.paired(arranger.joined(channels, ReadOptions.BLOCK_BYTES));
              }));
    }
    return joined;
  }

  /**
   * The locations under the wanted names. For several names, one archive may hold an array of each.
   */
  static Map<String, List<Location>> matched(
      String role, List<String> wanted, Map<String, List<Location>> given) {
    List<Location> unnamed = given.getOrDefault(NamedArrays.UNNAMED, List.of());
    if (wanted.size() > 1
        && given.size() == 1
        && unnamed.size() == 1
        && unnamed.getFirst().selection().isEmpty()) {
      Location archive = unnamed.getFirst();
      Path first = archive.expand().values().iterator().next().file();
      if (Lists.transform(DataFiles.items(first), Format.Item::name).containsAll(wanted)) {
        return Maps.toMap(wanted, name -> List.of(new Location(archive.file(), name)));
      }
    }
    if (wanted.size() > 1 && !unnamed.isEmpty()) {
      throw new ArgandException(
          "the model takes the %ss %s, so give each as NAME=FILE, not as '%s'"
              .formatted(role, wanted, unnamed.getFirst()));
    }
    return NamedArrays.match(role, wanted, given);
  }

  /** Only the leading input can be joined from several files. */
  static Location single(String name, List<Location> locations) {
    if (locations.size() != 1) {
      throw new ArgandException(
          "'%s' takes one file or pattern, but was given %s"
              .formatted(name.isEmpty() ? TARGET : name, locations));
    }
    return locations.getFirst();
  }

  /** The role under which the columns of an output's target are noted. */
  static String target(Network network, String output) {
    return network.outputBundle().isSingle() ? TARGET : TARGET + "." + output;
  }

  static void requirePartners(Location one, Set<String> names, Location other, Set<String> others) {
    for (String name : Sets.symmetricDifference(names, others)) {
      boolean inOne = names.contains(name);
      throw new ArgandException(
          "%s has no partner of the same name in %s"
              .formatted(place(inOne ? one : other, name), inOne ? other : one));
    }
  }

  /** The file that a pattern matched with this name, for a message. */
  static String place(Location location, String name) {
    return name.isEmpty() ? location.toString() : location + " (" + name + ")";
  }

  static <T> T at(String place, Supplier<T> work) {
    try {
      return work.get();
    } catch (ArgandException fault) {
      throw fault.at(place);
    }
  }
}
