package dev.argand.io.dataset;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.DataFiles;
import dev.argand.io.Location;
import dev.argand.nn.Network;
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
