package dev.argand.io.format;

import com.google.common.io.MoreFiles;
import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.Format;
import dev.argand.io.Item;
import dev.argand.io.Packing;
import dev.argand.io.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarFile;

/** SigMF: a file of metadata beside a file of samples, or a tar archive of such pairs. */
public final class Sigmf implements Format {
  private static final String ARCHIVE = "sigmf";
  private static final String META = "sigmf-meta";
  private static final String DATA = "sigmf-data";

  /** For the service loader. */
  public Sigmf() {}

  @Override
  public List<String> endings() {
    return List.of(META, DATA, ARCHIVE);
  }

  @Override
  public List<Path> files(Path file) {
    return Format.ending(file).equals(ARCHIVE)
        ? List.of(file)
        : List.of(sibling(file, DATA), sibling(file, META));
  }

  private static Path sibling(Path file, String ending) {
    return Format.ending(file).equals(ending)
        ? file
        : file.resolveSibling(MoreFiles.getNameWithoutExtension(file) + "." + ending);
  }

  @Override
  public List<Item> items(Path file) throws IOException {
    if (Format.ending(file).equals(ARCHIVE)) {
      return archive(file);
    }
    SigmfMetadata metadata = new SigmfMetadata(map(sibling(file, META)));
    return List.of(Item.of("", metadata.read(map(samples(file, metadata)))));
  }

  @Override
  public List<Path> sources(Path file) throws IOException {
    Path meta = sibling(file, META);
    return Format.ending(file).equals(ARCHIVE)
        ? List.of(file)
        : List.of(meta, samples(file, new SigmfMetadata(map(meta))));
  }

  private static Path samples(Path file, SigmfMetadata metadata) {
    Optional<String> dataset = metadata.dataset();
    if (dataset.filter(name -> !name.matches("[^/\\\\:\\x00]+")).isPresent()) {
      throw new ArgandException("core:dataset must name a file beside the metadata");
    }
    return dataset.map(file::resolveSibling).orElse(sibling(file, DATA));
  }

  private static MemorySegment map(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new ArgandException("the recording's other file, " + file + ", is missing");
    }
    return Storage.map(file);
  }

  private static List<Item> archive(Path file) throws IOException {
    MemorySegment bytes = Storage.map(file);
    Map<String, MemorySegment> members = new TreeMap<>();
    try (TarFile tar = new TarFile(file)) {
      for (TarArchiveEntry entry : tar.getEntries()) {
        if (entry.isSparse()) {
          throw new ArgandException("the archive has a sparse member; unpack it first");
        }
        members.put(entry.getName(), Segments.slice(bytes, entry.getDataOffset(), entry.getSize()));
      }
    }
    List<Item> items = new ArrayList<>();
    for (Map.Entry<String, MemorySegment> member : members.entrySet()) {
      String path = member.getKey();
      String name = com.google.common.io.Files.getNameWithoutExtension(path);
      // macOS packs each file's attributes as a twin whose name starts with "._".
      if (path.endsWith("." + META) && !name.startsWith("._")) {
        MemorySegment samples = members.get(path.substring(0, path.lastIndexOf(META)) + DATA);
        items.add(
            samples == null
                ? Item.other(name, "metadata without samples")
                : Item.of(name, new SigmfMetadata(member.getValue()).read(samples)));
      }
    }
    return items;
  }

  @Override
  public Optional<Writer> writer(Path file) {
    return switch (Format.ending(file)) {
      case META -> Optional.of(SigmfMetadata::write);
      case DATA ->
          Optional.of((Contents data, OutputStream out) ->
              Packing.write(SampleType.recording(data), data.values().precision(), out));
      default -> Optional.empty();
    };
  }
}
