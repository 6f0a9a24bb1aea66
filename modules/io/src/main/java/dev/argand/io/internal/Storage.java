package dev.argand.io.internal;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Collects unpacked or parsed bytes: on the heap while they are few, then in a temporary file that
 * vanishes with the last view of it.
 */
public final class Storage extends OutputStream {
  /** The most bytes that one array may unpack to. */
  public static final long MAX_UNPACKED = 1L << 38;

  private static final int BUFFER_BYTES = 1 << 20;
  private static final AtomicLong HEAP_LEFT = new AtomicLong(Runtime.getRuntime().maxMemory() / 8);
  private static final Cleaner CLEANER = Cleaner.create();

  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int buffered;
  private @Nullable FileChannel file;

  /** Empty storage. */
  public Storage() {}

  /** A file's bytes: mapped, unless it is small, since a process has only so many mappings. */
  public static MemorySegment map(Path file) throws IOException {
    long size = Files.size(file);
    if (size <= BUFFER_BYTES && fitsHeap(size)) {
      return onHeap(Files.readAllBytes(file));
    }
    try (FileChannel channel = FileChannel.open(file)) {
      return channel.map(MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
    }
  }

  /** Room of a known size, to be filled in any order. */
  public static MemorySegment allocate(long bytes) throws IOException {
    if (fitsHeap(bytes)) {
      return onHeap(new byte[(int) bytes]);
    }
    requireRoom((double) bytes);
    try (FileChannel channel = temporary()) {
      return channel.map(MapMode.READ_WRITE, 0, bytes, Arena.ofAuto());
    }
  }

  /** Whether this many more bytes may be kept on the heap. */
  public static boolean fitsHeap(long bytes) {
    return bytes <= Math.min(HEAP_LEFT.get(), Shape.MAX_SIZE);
  }

  /** A view of an array, which counts against {@link #fitsHeap} for as long as it lives. */
  public static MemorySegment onHeap(byte[] bytes) {
    int length = bytes.length;
    HEAP_LEFT.addAndGet(-length);
    CLEANER.register(bytes, () -> HEAP_LEFT.addAndGet(length));
    return MemorySegment.ofArray(bytes);
  }

  /** Refuses to unpack more than the limit, or than the temporary folder has room for. */
  public static void requireRoom(double bytes) throws IOException {
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    long room = Math.min(MAX_UNPACKED, folder.toFile().getUsableSpace());
    if (bytes > BUFFER_BYTES && bytes > (double) room) {
      throw new ArgandException(
          "unpacks to %.0f MB, but the limit, with the room in %s, is %d MB"
              .formatted(bytes / (1 << 20), folder, room >> 20));
    }
  }

  private static FileChannel temporary() throws IOException {
    return FileChannel.open(Files.createTempFile("argand", ".data"), READ, WRITE, DELETE_ON_CLOSE);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int from, int count) throws IOException {
    while (count > 0) {
      if (buffered == buffer.length) {
        spill();
      }
      int taken = Math.min(count, buffer.length - buffered);
      System.arraycopy(bytes, from, buffer, buffered, taken);
      buffered += taken;
      from += taken;
      count -= taken;
    }
  }

  private FileChannel spill() throws IOException {
    if (file == null) {
      file = temporary();
    }
    for (ByteBuffer rest = ByteBuffer.wrap(buffer, 0, buffered); rest.hasRemaining(); ) {
      file.write(rest);
    }
    buffered = 0;
    return file;
  }

  /** All that was written. It stays valid after {@link #close}. */
  public MemorySegment contents() throws IOException {
    if (file == null && fitsHeap(buffered)) {
      return onHeap(Arrays.copyOf(buffer, buffered));
    }
    FileChannel whole = spill();
    return whole.map(MapMode.READ_WRITE, 0, whole.size(), Arena.ofAuto());
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
