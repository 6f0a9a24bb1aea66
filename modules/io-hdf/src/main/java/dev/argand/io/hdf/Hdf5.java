package dev.argand.io.hdf;

import dev.argand.io.Contents;
import dev.argand.io.Format;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** HDF5, and with it MAT 7.3. Links to paths are not followed, so a file never opens another. */
public final class Hdf5 implements Format {
  /** For the service loader. */
  public Hdf5() {}

  @Override
  public List<String> endings() {
    return List.of("h5", "hdf5", "hdf", "he5");
  }

  @Override
  public Contents read(Path file, String selection) throws IOException {
    return Format.super.read(file, selection.replaceFirst("^/", ""));
  }

  @Override
  public List<Item> items(Path file) throws IOException {
    return Guard.run(() -> Hdf5Items.of(new MappedHdf5(Storage.map(file))));
  }
}
