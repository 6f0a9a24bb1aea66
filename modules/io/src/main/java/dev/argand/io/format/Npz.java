package dev.argand.io.format;

import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.Format;
import dev.argand.io.format.Archives.Member;
import dev.argand.io.format.Npy.Header;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** NumPy's .npz: a zip archive of .npy files. Those stored without compression are mapped. */
public final class Npz implements Format {
  /** For the service loader. */
  public Npz() {}

  @Override
  public List<String> endings() {
    return List.of("npz");
  }

  @Override
  public List<Item> items(Path file) throws IOException {
    List<Item> items = new ArrayList<>();
    Archives.zip(file).forEach((path, member) -> items.add(item(path, member)));
    return items;
  }

  private static Item item(String path, Member member) {
    if (!path.endsWith(".npy")) {
      return Item.other(path, "not an array");
    }
    String name = path.substring(0, path.length() - ".npy".length());
    try {
      Header header = Header.parse(member.start(Npy.MAX_HEADER));
      return header.isReadable()
          ? Item.array(name, header.summary(), () -> header.read(member.bytes()))
          : Item.other(name, header.summary());
    } catch (ArgandException | IOException e) {
      return Item.other(name, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public Optional<Writer> writer(Path file) {
    return Optional.of((ArchiveWriter) Npz::write);
  }

  private static void write(Map<String, Contents> arrays, OutputStream out) throws IOException {
    ZipOutputStream zip = new ZipOutputStream(out);
    zip.setLevel(Deflater.NO_COMPRESSION);
    for (Map.Entry<String, Contents> array : arrays.entrySet()) {
      ZipEntry entry = new ZipEntry(array.getKey() + ".npy");
      entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
      zip.putNextEntry(entry);
      Npy.write(array.getValue(), zip);
    }
    zip.finish();
  }
}
