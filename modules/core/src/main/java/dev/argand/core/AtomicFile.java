package dev.argand.core;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a file whole or not at all: after any failure or crash, the earlier one is intact. */
public final class AtomicFile {
  private AtomicFile() {}

  /** Produces a file's bytes. */
  @FunctionalInterface
  public interface Body {
    /** Writes them all, leaving the stream open. */
    void writeTo(OutputStream out) throws IOException;
  }

  /** Replaces the file, or what a link of that name points to, keeping its permissions. */
  public static void write(Path file, Body body) {
    try {
      Path target = target(file);
      Path draft = draft(target);
      try {
        try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE)) {
          keepPermissions(target, draft);
          OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
          body.writeTo(out);
          out.flush();
          channel.force(true);
        }
        Files.move(draft, target, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw unwritable(file, e);
    } catch (UncheckedIOException e) {
      throw unwritable(file, e.getCause());
    }
  }

  /** Fails now, changing nothing, if {@link #write} could not make this file. */
  public static void requireWritable(Path file) {
    try {
      Files.delete(Files.createFile(draft(target(file))));
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  /** Removes a file, if it can, with any drafts of it that a killed process left. */
  public static void delete(Path file) {
    Pattern drafts =
        Pattern.compile(Pattern.quote("." + file.getFileName()) + "\\.\\p{XDigit}{1,8}\\.part");
    try (DirectoryStream<Path> left =
        Files.newDirectoryStream(
            file.toAbsolutePath().resolveSibling("."),
            each -> drafts.matcher(each.getFileName().toString()).matches())) {
      Files.deleteIfExists(file);
      for (Path draft : left) {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      Warnings.log(AtomicFile.class, file + " cannot be removed");
    }
  }

  private static Path target(Path file) throws IOException {
    if (!Files.exists(file)) {
      return file.toAbsolutePath();
    }
    if (!Files.isRegularFile(file)) {
      throw new IOException(Files.isDirectory(file) ? "it is a folder" : "it is not a plain file");
    }
    if (!Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    return file.toRealPath();
  }

  private static Path draft(Path target) {
    String unique = Integer.toHexString(ThreadLocalRandom.current().nextInt());
    return target.resolveSibling("." + target.getFileName() + "." + unique + ".part");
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
