package dev.argand.core.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Lets the processes that write one file take turns, by locking a hidden file beside it.
 *
 * <p>The holder removes that file when it is done, so a process that was waiting wakes up with the
 * lock of a file that no longer has the name. The holder therefore leaves a byte in the removed
 * file, and whoever finds a byte starts again.
 */
final class WriteLock {
  private WriteLock() {}

  interface Step<T> {
    T run() throws IOException;
  }

  /** Synchronized, since the operating system's locks do not keep one process's threads apart. */
  static synchronized <T> T holding(Path target, Step<T> step) throws IOException {
    Path lock = target.resolveSibling("." + target.getFileName() + ".writing");
    while (true) {
      try (FileChannel channel = FileChannel.open(lock, CREATE, WRITE)) {
        lockIfSupported(channel);
        if (channel.size() == 0) {
          try {
            return step.run();
          } finally {
            retire(lock, channel);
          }
        }
        if (Files.exists(lock) && lock.toFile().length() > 0) {
          throw new IOException(lock.getFileName() + " is in the way");
        }
      }
    }
  }

  private static void retire(Path lock, FileChannel channel) throws IOException {
    Files.deleteIfExists(lock);
    try {
      channel.write(ByteBuffer.allocate(1));
    } catch (IOException _) {
      // The disk is full, and so nobody who waits can write either. The step itself is done.
    }
  }

  /** Locks a byte far past the end, since on Windows a lock keeps readers out. */
  static void lockIfSupported(FileChannel channel) {
    try {
      var _ = channel.lock(Long.MAX_VALUE - 1, 1, false);
    } catch (IOException | UnsupportedOperationException _) {
      // Some network file systems have no locks. A single writer is still safe there.
    }
  }
}
