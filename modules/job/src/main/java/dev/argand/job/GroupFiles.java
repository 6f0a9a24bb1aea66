package dev.argand.job;

import com.google.common.collect.Sets;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataFiles;
import dev.argand.io.Location;
import dev.argand.train.data.Data;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The values to group by, in one file for all the data or in one for each file of the input. */
record GroupFiles(Location location) {
  /** What the groups differ in, for a page. */
  String name() {
    return location.selection().isEmpty() ? DataSource.name(location) : location.selection();
  }

  List<Path> files() {
    return location.expand().values().stream().map(Location::file).toList();
  }

  /** The values in the order of these data. */
  Data read(DataSource data) {
    if (!location.isPattern()) {
      return read(location);
    }
    var files = location.expand();
    var unpaired = Sets.symmetricDifference(files.keySet(), data.matches());
    if (!unpaired.isEmpty()) {
      throw new ArgandException(
          "%s and the input must be patterns that match the same names, but only one has '%s'"
              .formatted(location, unpaired.iterator().next()));
    }
    return joined(files.values().stream().map(GroupFiles::read).toList());
  }

  private static Data read(Location file) {
    Contents contents = DataFiles.read(file);
    return new Data(contents.values().read(), contents.classes());
  }

  private Data joined(List<Data> parts) {
    if (parts.stream().allMatch(part -> part.names().isEmpty())) {
      return Data.array(
          Tensor.concat(
              0,
              parts.stream()
                  .map(part -> part.values().reshape(Shape.of(part.values().size())))
                  .toList()));
    }
    return Data.names(parts.stream().flatMap(this::names).toList());
  }

  /** Each file numbers its names in its own way. */
  private Stream<String> names(Data part) {
    if (part.names().isEmpty()) {
      throw new ArgandException(location + ": some files hold names, and others numbers");
    }
    return Arrays.stream(part.values().toDoubles()).mapToObj(at -> part.names().get((int) at));
  }
}
