package dev.argand.job;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.argand.core.ArgandException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes one run the owner of a checkpoint, by locking a file beside it. The operating system frees
 * the lock when its process dies, so a file that a killed run left is in nobody's way.
 *
 * <p>The file also holds room for the model, which it gives up just before the model is saved. So a
 * disk that fills during the run does not lose it.
 */
final class RunLock implements AutoCloseable {
  /** Closing any channel to a file drops the process's lock on it, so no second one is opened. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private static final int BLOCK_BYTES = 1 << 16;

  private final Path file;
  private final FileChannel channel;
  private boolean closed;

  private RunLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Takes the lock, or refuses at once if another run has it. */
  static RunLock take(LocalOutput out) {
    try {
      Path named = out.lock().toAbsolutePath();
      Path file = named.resolveSibling(".").toRealPath().resolve(named.getFileName());
      if (!HELD_HERE.add(file)) {
        throw inUse(out);
      }
      try {
        return new RunLock(file, locked(file).orElseThrow(() -> inUse(out)));
      } catch (IOException | RuntimeException fault) {
        HELD_HERE.remove(file);
        throw fault;
      }
    } catch (IOException fault) {
      throw new ArgandException(out + ": cannot be written: " + fault.getMessage(), fault);
    }
  }

  private static ArgandException inUse(LocalOutput out) {
    return new ArgandException(
        out + ": another run is training into this file; wait for it, or choose another name");
  }

  private static Optional<FileChannel> locked(Path file) throws IOException {
    while (true) {
      try {
        file.toFile().createNewFile();
        Object opened = key(file);
        FileChannel channel = FileChannel.open(file, WRITE);
        if (!tryLock(channel)) {
          channel.close();
          return Optional.empty();
        }
        // An owner removes the file as it ends, and a lock on a removed file keeps nobody out.
        if (Files.exists(file) && Objects.equals(opened, key(file))) {
          return Optional.of(channel);
        }
        channel.close();
      } catch (NoSuchFileException _) {
        // Its owner has just ended.
      }
    }
  }

  private static @Nullable Object key(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  private static boolean tryLock(FileChannel channel) {
    try {
      return channel.tryLock() != null;
    } catch (IOException _) {
      // Some network file systems have no locks. Backups still keep both runs' models there.
      return true;
    }
  }

  /** Holds so many bytes of the disk. They are random, since some disks compress. */
  void reserve(long bytes) throws IOException {
    byte[] block = new byte[Math.clamp(bytes, 1, BLOCK_BYTES)];
    new SplittableRandom(0).nextBytes(block);
    while (channel.position() < bytes) {
      channel.write(ByteBuffer.wrap(block));
    }
  }

  /** Gives the reserved bytes back. */
  void freeReserve() {
    try {
      channel.truncate(0);
    } catch (IOException _) {
      // The model may fit all the same.
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (channel) {
      Files.deleteIfExists(file);
    } catch (IOException _) {
      // The next run takes the file over.
    }
    HELD_HERE.remove(file);
  }
}
