package dev.argand.io;

import dev.argand.core.ArgandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Notices that files were changed after they were opened.
 *
 * <p>A mapped file shows what other programs write to it. If it shrinks, the JVM answers a read of
 * the lost bytes with rubbish, and a little later with an {@link InternalError}. So the files'
 * sizes and times are compared before and after each read. A file that is deleted or replaced by
 * another does no harm, since the mapping keeps the old one.
 */
final class FileWatch {
  /** Watches nothing. */
  static final FileWatch NONE = new FileWatch(List.of());

  private record Opened(Path file, BasicFileAttributes then) {
    boolean hasChanged() {
      try {
        BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
        return Objects.equals(now.fileKey(), then.fileKey())
            && (now.size() != then.size()
                || !now.lastModifiedTime().equals(then.lastModifiedTime()));
      } catch (IOException _) {
        return false;
      }
    }
  }

  private final List<Opened> files;

  private FileWatch(List<Opened> files) {
    this.files = files;
  }

  /** Remembers those of the files that exist, as they are now. */
  static FileWatch of(List<Path> files) throws IOException {
    List<Opened> opened = new ArrayList<>();
    for (Path file : files) {
      if (Files.exists(file)) {
        opened.add(new Opened(file, Files.readAttributes(file, BasicFileAttributes.class)));
      }
    }
    return new FileWatch(opened);
  }

  FileWatch and(FileWatch other) {
    return files.equals(other.files)
        ? this
        : new FileWatch(Stream.concat(files.stream(), other.files.stream()).toList());
  }

  /** The result of a read, or a refusal if it may have met changed bytes. */
  <T> T guard(Supplier<T> read) {
    try {
      requireUnchanged();
      T result = read.get();
      requireUnchanged();
      return result;
    } catch (ArgandException fault) {
      // A change is also the true cause of any damage that the read found.
      requireUnchanged();
      throw fault;
    } catch (InternalError fault) {
      if (files.isEmpty()) {
        throw fault;
      }
      requireUnchanged();
      String names =
          files.stream().map(each -> each.file.toString()).collect(Collectors.joining(", "));
      throw new ArgandException(names + " was cut short, or its disk failed, while in use", fault);
    }
  }

  private void requireUnchanged() {
    for (Opened opened : files) {
      if (opened.hasChanged()) {
        throw new ArgandException(
            opened.file + " was changed while in use; run again once it is complete, or on a copy");
      }
    }
  }
}
