package dev.argand.io.hdf;

import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.Format;
import dev.argand.io.Item;
import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** HDF5, and with it MAT 7.3. Links are not followed, so a file never opens another. */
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
    return Guard.reading(
        "HDF5",
        () -> {
          try (HdfFile root = new HdfFile(file)) {
            List<Item> items = new ArrayList<>();
            list(file, root, "", new HashSet<>(), items);
            return items;
          }
        });
  }

  private static void list(
      Path file, Group group, String prefix, Set<Long> seen, List<Item> items) {
    for (Node node : group) {
      String name = prefix + node.getName();
      String matlabClass = node.isLink() ? "" : matlabClass(node);
      if (node.isLink()) {
        items.add(Item.other(name, "a link"));
      } else if (node instanceof Dataset dataset) {
        items.add(item(file, name, dataset, matlabClass));
      } else if (node.getAttribute("MATLAB_sparse") != null) {
        items.add(Item.other(name, "sparse matrix"));
      } else if (node instanceof Group inner
          && !name.startsWith("#")
          && seen.add(node.getAddress())) {
        if (!matlabClass.isEmpty()) {
          items.add(Item.other(name, matlabClass));
        }
        list(file, inner, name + (matlabClass.isEmpty() ? "/" : "."), seen, items);
      }
    }
  }

  private static String matlabClass(Node node) {
    Attribute attribute = node.getAttribute("MATLAB_class");
    return attribute == null ? "" : String.valueOf(attribute.getData());
  }

  private static Item item(Path file, String name, Dataset dataset, String matlabClass) {
    if (!matlabClass.matches("|double|single|logical|u?int\\d+")) {
      return Item.other(name, matlabClass);
    }
    if (dataset.getAttribute("MATLAB_empty") != null) {
      return Item.other(name, "empty");
    }
    String path = dataset.getPath();
    List<Long> sizes = Arrays.stream(dataset.getDimensionsAsLong()).boxed().toList();
    String shape = " " + (matlabClass.isEmpty() ? sizes : sizes.reversed());
    if (dataset.getJavaType() == String.class
        && !Hdf5Numbers.isEnum(dataset)
        && sizes.size() == 1) {
      return Item.array(
          name,
          "names" + shape,
          () -> with(file, path, names -> Contents.names(List.of((String[]) names.getDataFlat()))));
    }
    return Hdf5Numbers.of(dataset.getDataType())
        .map(numbers ->
            Item.array(
                name,
                numbers.domain() + shape,
                () ->
                    with(
                        file,
                        path,
                        opened -> {
                          DataArray array = numbers.read(file, opened);
                          return Contents.array(matlabClass.isEmpty() ? array : array.reversed());
                        })))
        .orElse(Item.other(name, "not numbers" + shape));
  }

  private interface Reader {
    Contents read(Dataset dataset) throws IOException;
  }

  private static Contents with(Path file, String path, Reader reader) throws IOException {
    return Guard.reading(
        "HDF5",
        () -> {
          try (HdfFile root = new HdfFile(file)) {
            return reader.read(root.getDatasetByPath(path));
          }
        });
  }
}
