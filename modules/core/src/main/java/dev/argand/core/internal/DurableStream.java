package dev.argand.core.internal;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file that must be on the disk at the end. Another thread forces a long one out as it
 * grows, so that the disk works while the writer does, and little is left to wait for.
 */
final class DurableStream extends OutputStream {
  static final int STRETCH_BYTES = 16 << 20;

  /** As {@link FileChannel#force}. */
  interface Disk {
    void force(boolean withMetadata) throws IOException;
  }

  private final Disk disk;
  private final OutputStream out;
  private long unforced;
  private @Nullable FutureTask<?> forcing;

  DurableStream(FileChannel channel) {
    this(Channels.newOutputStream(channel), channel::force);
  }

  DurableStream(OutputStream out, Disk disk) {
    this.out = out;
    this.disk = disk;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int from, int count) throws IOException {
    out.write(bytes, from, count);
    unforced += count;
    if (unforced >= STRETCH_BYTES && (forcing == null || forcing.isDone())) {
      awaitForcing();
      unforced = 0;
      forcing =
          new FutureTask<>(() -> {
            disk.force(false);
            return disk;
          });
      Thread.ofPlatform().name("argand-disk").daemon().start(forcing);
    }
  }

  /** Returns once all is on the disk. */
  void finish() throws IOException {
    awaitForcing();
    disk.force(true);
  }

  /** The system reports a failed write only once, so the other thread's fault must not be lost. */
  private void awaitForcing() throws IOException {
    try {
      if (forcing != null) {
        Uninterruptibles.getUninterruptibly(forcing);
      }
    } catch (ExecutionException wrapped) {
      throw wrapped.getCause() instanceof IOException fault ? fault : new IOException(wrapped);
    }
  }
}
