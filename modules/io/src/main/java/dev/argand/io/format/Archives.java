package dev.argand.io.format;

import dev.argand.core.ArgandException;
import dev.argand.io.internal.Segments;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarFile;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * The members of zip and tar archives, by path. Those that are not compressed are read in place.
 */
final class Archives {
  private Archives() {}

  /** A file in an archive. */
  interface Member {
    MemorySegment bytes() throws IOException;

    /** Up to so many of its first bytes, without unpacking the rest. */
    default MemorySegment start(int length) throws IOException {
      return Segments.start(bytes(), length);
    }
  }

  static Map<String, Member> zip(Path file) throws IOException {
    MemorySegment archive = Storage.map(file);
    Map<String, Member> members = new LinkedHashMap<>();
    try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        MemorySegment stored =
            Segments.slice(archive, entry.getDataOffset(), entry.getCompressedSize());
        members.put(entry.getName(), new ZipMember(entry, stored));
      }
    } catch (IOException e) {
      throw new ArgandException("not a zip archive, as its name says, or cut short", e);
    }
    return members;
  }

  private record ZipMember(ZipArchiveEntry entry, MemorySegment stored) implements Member {
    @Override
    public MemorySegment bytes() throws IOException {
      try (Inflater inflater = new Inflater(true)) {
        MemorySegment bytes =
            isDeflated() ? Segments.inflate(stored, inflater, entry.getSize()) : stored;
        CRC32 checksum = new CRC32();
        Segments.forEachBlock(bytes, (block, count) -> checksum.update(block, 0, count));
        if (checksum.getValue() != entry.getCrc()) {
          throw new ArgandException(entry.getName() + " is damaged: its checksum does not match");
        }
        return bytes;
      }
    }

    @Override
    public MemorySegment start(int length) throws IOException {
      if (!isDeflated()) {
        return Segments.start(stored, length);
      }
      try (Inflater inflater = new Inflater(true)) {
        return Segments.inflateStart(stored, inflater, length);
      }
    }

    private boolean isDeflated() {
      if (entry.getMethod() != ZipEntry.STORED && entry.getMethod() != ZipEntry.DEFLATED) {
        throw new ArgandException(entry.getName() + " is not packed with deflate; unpack it first");
      }
      return entry.getMethod() == ZipEntry.DEFLATED;
    }
  }

  static Map<String, Member> tar(Path file) throws IOException {
    MemorySegment archive = Storage.map(file);
    Map<String, Member> members = new LinkedHashMap<>();
    try (TarFile tar = new TarFile(file)) {
      for (TarArchiveEntry entry : tar.getEntries()) {
        if (entry.isSparse()) {
          throw new ArgandException("the archive has a sparse member; unpack it first");
        }
        members.put(
            entry.getName(), () -> Segments.slice(archive, entry.getDataOffset(), entry.getSize()));
      }
    }
    return members;
  }

  /** Unpacks a whole tar archive that comes out of a decompressor. */
  static Map<String, Member> tar(InputStream archive) throws IOException {
    Map<String, Member> members = new LinkedHashMap<>();
    TarArchiveInputStream tar = new TarArchiveInputStream(archive);
    for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
      Storage.requireRoom((double) entry.getRealSize());
      try (Storage storage = new Storage()) {
        tar.transferTo(storage);
        MemorySegment bytes = storage.contents();
        members.put(entry.getName(), () -> bytes);
      }
    }
    // The decompressor compares its checksum at the end.
    archive.transferTo(OutputStream.nullOutputStream());
    return members;
  }
}
