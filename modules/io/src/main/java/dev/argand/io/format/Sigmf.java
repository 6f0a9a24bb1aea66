package dev.argand.io.format;

import com.google.common.io.MoreFiles;
import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.Format;
import dev.argand.io.format.Archives.Member;
import dev.argand.io.internal.Packing;
import dev.argand.io.internal.Storage;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.tukaani.xz.XZInputStream;

/** SigMF: a file of metadata beside a file of samples, or an archive of such pairs. */
public final class Sigmf implements Format {
  private static final String META = "sigmf-meta";
  private static final String DATA = "sigmf-data";
  private static final int XZ_MEMORY_KB = 128 << 10;

  /** The number of a capture, after the name of its recording where an archive needs one. */
  private static final Pattern CAPTURE = Pattern.compile("(?:(.*):)?([1-9]\\d{0,8})");

  /** For the service loader. */
  public Sigmf() {}

  @Override
  public List<String> endings() {
    return List.of(META, DATA, "sigmf", "sigmf.gz", "sigmf.xz", "sigmf.zip");
  }

  private static boolean isArchive(Path file) {
    return !List.of(META, DATA).contains(Format.ending(file));
  }

  @Override
  public List<Path> files(Path file) {
    return isArchive(file) ? List.of(file) : List.of(sibling(file, DATA), sibling(file, META));
  }

  private static Path sibling(Path file, String ending) {
    return Format.ending(file).equals(ending)
        ? file
        : file.resolveSibling(MoreFiles.getNameWithoutExtension(file) + "." + ending);
  }

  @Override
  public List<Item> items(Path file) throws IOException {
    if (isArchive(file)) {
      return recordings(members(file));
    }
    SigmfJson metadata = new SigmfJson(map(sibling(file, META)));
    return List.of(Item.of("", metadata.read(map(samples(file, metadata)))));
  }

  @Override
  public Contents read(Path file, String selection) throws IOException {
    List<Item> items = items(file);
    Matcher capture = CAPTURE.matcher(selection);
    if (!capture.matches() || items.stream().anyMatch(item -> item.name().equals(selection))) {
      return Item.pick(items, selection);
    }
    List<Contents> captures =
        Item.pick(items, capture.group(1) == null ? "" : capture.group(1)).captures();
    int number = Integer.parseInt(capture.group(2));
    if (number > captures.size()) {
      throw new ArgandException("no capture " + number + "; they go from 1 to " + captures.size());
    }
    return captures.get(number - 1);
  }

  @Override
  public List<Path> sources(Path file) throws IOException {
    Path meta = sibling(file, META);
    return isArchive(file) ? List.of(file) : List.of(meta, samples(file, new SigmfJson(map(meta))));
  }

  private static Path samples(Path file, SigmfJson metadata) {
    return metadata.dataset().map(file::resolveSibling).orElse(sibling(file, DATA));
  }

  private static MemorySegment map(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new ArgandException("the recording's other file, " + file + ", is missing");
    }
    return Storage.map(file);
  }

  private static Map<String, Member> members(Path file) throws IOException {
    String ending = Format.ending(file);
    if (ending.equals("sigmf") || ending.equals("zip")) {
      return ending.equals("zip") ? Archives.zip(file) : Archives.tar(file);
    }
    try (InputStream packed = new BufferedInputStream(Files.newInputStream(file));
        InputStream tar =
            ending.equals("gz")
                ? new GZIPInputStream(packed)
                : new XZInputStream(packed, XZ_MEMORY_KB)) {
      return Archives.tar(tar);
    }
  }

  /** A recording goes by its own name, or by its path if another has that name too. */
  private static List<Item> recordings(Map<String, Member> members) {
    List<String> paths =
        members.keySet().stream()
            // macOS packs each file's attributes as a twin whose name starts with "._".
            .filter(path -> path.endsWith("." + META) && !baseName(path).startsWith("._"))
            .map(path -> path.substring(0, path.length() - META.length() - 1))
            .sorted()
            .toList();
    boolean namesDiffer = paths.stream().map(Sigmf::baseName).distinct().count() == paths.size();
    return paths.stream()
        .map(path ->
            Item.array(
                namesDiffer ? baseName(path) : path.replaceFirst("^\\./", ""),
                "a recording",
                () -> recording(members, path)))
        .toList();
  }

  private static Contents recording(Map<String, Member> members, String path) throws IOException {
    SigmfJson metadata = new SigmfJson(member(members, path + "." + META));
    String folder = path.substring(0, path.lastIndexOf('/') + 1);
    String samples =
        metadata
            .dataset()
            .map(folder::concat)
            .filter(members::containsKey)
            .orElse(path + "." + DATA);
    return metadata.read(member(members, samples));
  }

  private static MemorySegment member(Map<String, Member> members, String path) throws IOException {
    Member member = members.get(path);
    if (member == null) {
      throw new ArgandException("the archive has metadata without samples: it lacks " + path);
    }
    return member.bytes();
  }

  private static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  @Override
  public Optional<Writer> writer(Path file) {
    return switch (Format.ending(file)) {
      case META -> Optional.of(SigmfJson::write);
      case DATA ->
          Optional.of((Contents data, OutputStream out) ->
              Packing.write(SampleType.recording(data), data.values().precision(), out));
      default -> Optional.empty();
    };
  }
}
