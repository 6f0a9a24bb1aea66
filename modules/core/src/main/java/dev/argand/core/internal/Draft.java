package dev.argand.core.internal;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The hidden file that is being written in another's place. Its process holds a lock on it, which
 * the operating system releases when the process dies: so a draft that can be locked is abandoned.
 */
record Draft(Path path, FileChannel channel) {
  private static final String PROCESS = Integer.toHexString(ThreadLocalRandom.current().nextInt());

  /** Starts a draft, once those of dead processes are removed. */
  static Draft of(Path target) throws IOException {
    return WriteLock.holding(
        target,
        () -> {
          removeAbandoned(target);
          Path path = freeName(target);
          if (path.getFileSystem().equals(FileSystems.getDefault())) {
            // This acts after the shutdown hooks, so a program can still save in one of them.
            path.toFile().deleteOnExit();
          }
          FileChannel channel = FileChannel.open(path, CREATE_NEW, WRITE);
          WriteLock.lockIfSupported(channel);
          return new Draft(path, channel);
        });
  }

  /** Names are used again, since Java remembers until its exit each that it is to delete. */
  private static Path freeName(Path target) {
    for (int number = 0; ; number++) {
      Path path = target.resolveSibling(ownPrefix(target) + number + ".part");
      if (!Files.exists(path)) {
        return path;
      }
    }
  }

  private static String ownPrefix(Path target) {
    return "." + target.getFileName() + "." + PROCESS + "-";
  }

  /** Removes the drafts of a file that no living process is writing. */
  static void removeAbandoned(Path target) throws IOException {
    String before = "." + target.getFileName() + ".";
    for (String middle : AtomicFile.siblings(target, before, "\\p{XDigit}{1,8}(-\\d+)?", ".part")) {
      if (!middle.startsWith(PROCESS + "-")) {
        removeIfAbandoned(target.resolveSibling(before + middle + ".part"));
      }
    }
  }

  private static void removeIfAbandoned(Path draft) {
    try (FileChannel channel = FileChannel.open(draft, WRITE)) {
      if (channel.tryLock() != null) {
        Files.delete(draft);
      }
    } catch (IOException | OverlappingFileLockException _) {
      // It is another user's, is in use, or has just gone.
    }
  }

  void discard() throws IOException {
    channel.close();
    Files.deleteIfExists(path);
  }
}
