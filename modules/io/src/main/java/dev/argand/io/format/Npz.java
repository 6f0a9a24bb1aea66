package dev.argand.io.format;

import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.Format;
import dev.argand.io.Item;
import dev.argand.io.Storage;
import dev.argand.io.format.Npy.Header;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** NumPy's .npz: a zip archive of .npy files. Those stored without compression are mapped. */
public final class Npz implements Format {
  private static final int MAX_DEFLATE_RATIO = 1040;

  /** For the service loader. */
  public Npz() {}

  @Override
  public List<String> endings() {
    return List.of("npz");
  }

  @Override
  public List<Item> items(Path file) throws IOException {
    List<Item> items = new ArrayList<>();
    try (ZipFile zip = open(file)) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        items.add(item(file, zip, entry));
      }
    }
    return items;
  }

  private static ZipFile open(Path file) {
    try {
      return ZipFile.builder().setPath(file).get();
    } catch (IOException e) {
      throw new ArgandException("not a zip archive, as .npz files are, or cut short", e);
    }
  }

  private static Item item(Path file, ZipFile zip, ZipArchiveEntry entry) throws IOException {
    if (!entry.getName().endsWith(".npy")) {
      return Item.other(entry.getName(), "not an array");
    }
    String name = entry.getName().substring(0, entry.getName().length() - ".npy".length());
    try (InputStream in = zip.getInputStream(entry)) {
      Header header = Header.parse(MemorySegment.ofArray(in.readNBytes(Npy.MAX_HEADER)));
      return header.isReadable()
          ? Item.array(name, header.summary(), () -> read(file, entry))
          : Item.other(name, header.summary());
    } catch (ArgandException e) {
      return Item.other(name, String.valueOf(e.getMessage()));
    }
  }

  private static Contents read(Path file, ZipArchiveEntry entry) throws IOException {
    MemorySegment bytes = bytes(file, entry);
    CRC32 checksum = new CRC32();
    Segments.buffers(bytes).forEach(checksum::update);
    if (checksum.getValue() != entry.getCrc()) {
      throw new ArgandException(entry.getName() + " is damaged: its checksum does not match");
    }
    return Header.parse(bytes).read(bytes);
  }

  private static MemorySegment bytes(Path file, ZipArchiveEntry entry) throws IOException {
    MemorySegment stored =
        Segments.slice(Storage.map(file), entry.getDataOffset(), entry.getCompressedSize());
    if (entry.getMethod() == ZipEntry.STORED) {
      return stored;
    }
    if (entry.getMethod() != ZipEntry.DEFLATED
        || entry.getSize() / MAX_DEFLATE_RATIO > stored.byteSize()) {
      throw new ArgandException(entry.getName() + " is damaged, or not packed as NumPy does it");
    }
    MemorySegment unpacked = Storage.allocate(entry.getSize());
    try (Inflater inflater = new Inflater(true)) {
      Iterator<ByteBuffer> input = Segments.buffers(stored).iterator();
      for (ByteBuffer output : Segments.buffers(unpacked)) {
        while (output.hasRemaining()) {
          if (inflater.inflate(output) == 0) {
            if (!inflater.needsInput() || !input.hasNext()) {
              throw new DataFormatException("it ends early");
            }
            inflater.setInput(input.next());
          }
        }
      }
    } catch (DataFormatException e) {
      throw new ArgandException(entry.getName() + " is damaged: " + e.getMessage(), e);
    }
    return unpacked;
  }

  @Override
  public Optional<Writer> writer(Path file) {
    return Optional.of(Npz::write);
  }

  private static void write(Contents data, OutputStream out) throws IOException {
    ZipOutputStream zip = new ZipOutputStream(out);
    zip.setLevel(Deflater.NO_COMPRESSION);
    ZipEntry entry = new ZipEntry("y.npy");
    entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
    zip.putNextEntry(entry);
    Npy.write(data, zip);
    zip.finish();
  }
}
