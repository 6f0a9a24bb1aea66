package dev.argand.core.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file whole or not at all: after any failure or crash, the earlier one is intact. The
 * bytes go to a {@link Draft}, which is then renamed. Backup and renaming are one step under a
 * {@link WriteLock}, so that of two processes that write one name, neither loses its file.
 */
public final class AtomicFile {
  private AtomicFile() {}

  /** Produces a file's bytes. */
  @FunctionalInterface
  public interface Body {
    /** Writes them all, leaving the stream open. */
    void writeTo(OutputStream out) throws IOException;
  }

  /** As {@link #write(Path, IfExists, Body)}, keeping an earlier file as a backup. */
  public static Optional<Path> write(Path file, Body body) {
    return write(file, IfExists.BACK_UP, body);
  }

  /**
   * Replaces the file, or what a link of that name points to, keeping its permissions.
   *
   * @return where the earlier file is now, if it was kept
   */
  public static Optional<Path> write(Path file, IfExists policy, Body body) {
    try {
      Path target = target(file);
      Draft draft = Draft.of(target);
      try {
        keepPermissions(target, draft.path());
        DurableStream durable = new DurableStream(draft.channel());
        OutputStream out = new BufferedOutputStream(durable, 1 << 16);
        body.writeTo(out);
        out.flush();
        durable.finish();
        return WriteLock.holding(target, () -> replace(target, draft, policy));
      } catch (IOException | RuntimeException | Error fault) {
        draft.discard();
        throw fault;
      }
    } catch (IOException e) {
      throw unwritable(file, e);
    } catch (UncheckedIOException e) {
      throw unwritable(file, e.getCause());
    }
  }

  private static Optional<Path> replace(Path target, Draft draft, IfExists policy)
      throws IOException {
    boolean keeps =
        policy == IfExists.BACK_UP
            && Files.exists(target)
            && Files.size(target) > 0
            && Files.mismatch(target, draft.path()) >= 0;
    Optional<Path> backup = keeps ? Optional.of(backUp(target)) : Optional.empty();
    draft.channel().close();
    Files.move(draft.path(), target, ATOMIC_MOVE);
    return backup;
  }

  /** Gives the file a second name, so that its first is never missing for a reader. */
  private static Path backUp(Path target) throws IOException {
    String before = target.getFileName() + ".~";
    long last =
        siblings(target, before, "\\d{1,18}", "~").stream()
            .mapToLong(Long::parseLong)
            .max()
            .orElse(0);
    Path backup = target.resolveSibling(before + (last + 1) + "~");
    try {
      return Files.createLink(backup, target);
    } catch (FileSystemException | UnsupportedOperationException _) {
      // FAT and some network file systems have no links.
      return Files.copy(target, backup, COPY_ATTRIBUTES);
    }
  }

  /** Of the names beside a file that are two texts around a pattern, what the pattern matched. */
  static List<String> siblings(Path file, String before, String pattern, String after)
      throws IOException {
    Pattern name =
        Pattern.compile(Pattern.quote(before) + "(" + pattern + ")" + Pattern.quote(after));
    try (Stream<Path> all = Files.list(file.resolveSibling("."))) {
      return all.map(each -> name.matcher(each.getFileName().toString()))
          .filter(Matcher::matches)
          .map(match -> match.group(1))
          .toList();
    } catch (AccessDeniedException _) {
      // A drop folder may be written but not listed.
      return List.of();
    }
  }

  /** Fails now, changing nothing, if {@link #write} could not make this file. */
  public static void requireWritable(Path file) {
    try {
      Draft.of(target(file)).discard();
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  /** Removes a file, if it can, with any drafts of it that a killed process left. */
  public static void delete(Path file) {
    Path target = file.toAbsolutePath();
    try {
      WriteLock.holding(
          target,
          () -> {
            Draft.removeAbandoned(target);
            return Files.deleteIfExists(target);
          });
    } catch (IOException e) {
      Warnings.log(AtomicFile.class, file + " cannot be removed");
    }
  }

  private static Path target(Path file) throws IOException {
    if (!Files.exists(file)) {
      // A link to a file that is yet to be made; one that leads in a circle is not known to lack
      // it.
      return Files.isSymbolicLink(file) && Files.notExists(file)
          ? target(file.resolveSibling(Files.readSymbolicLink(file)))
          : file.toAbsolutePath();
    }
    if (!Files.isRegularFile(file)) {
      throw new IOException(Files.isDirectory(file) ? "it is a folder" : "it is not a plain file");
    }
    if (!Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    return file.toRealPath();
  }

  private static void keepPermissions(Path target, Path draft) throws IOException {
    PosixFileAttributeView earlier =
        Files.getFileAttributeView(target, PosixFileAttributeView.class);
    if (earlier != null && Files.exists(target)) {
      Files.setPosixFilePermissions(draft, earlier.readAttributes().permissions());
    }
  }

  private static ArgandException unwritable(Path file, @Nullable IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "its folder does not exist";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException refusal -> String.valueOf(refusal.getReason());
          case null -> "unknown cause";
          default -> String.valueOf(cause.getMessage());
        };
    return new ArgandException(file + ": cannot be written: " + reason, cause);
  }
}
