package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Hands out addresses in one array. */
public final class Arena {

  private final TreeMap<Integer, Deque<Integer>> freeBySize = new TreeMap<>();
  private final Map<Buffer, Integer> held = new HashMap<>();
  private long end;

  /** An array of the given precision, empty but for its first {@code reserved} numbers. */
  public Arena(Precision precision, int reserved) {
    end = (long) reserved + WorkerMemory.firstAligned(precision);
  }

  /** Gives a buffer the room that was freed last, while it is still in cache, or else new room. */
  public void place(Buffer buffer) {
    place(buffer, 0);
  }

  /** As the other {@code place}, with at least {@code gap} unused numbers behind the buffer. */
  void place(Buffer buffer, int gap) {
    int size = WorkerMemory.inOddLines(buffer.size() + gap);
    Map.Entry<Integer, Deque<Integer>> free = freeBySize.ceilingEntry(size);
    if (free != null && free.getKey() / 2 <= size) {
      buffer.placeAt(free.getValue().pop());
      held.put(buffer, free.getKey());
      if (free.getValue().isEmpty()) {
        freeBySize.remove(free.getKey());
      }
      return;
    }
    if (end + size > Shape.MAX_SIZE) {
      throw new ArgandException(
          "the model needs more than "
              + Shape.MAX_SIZE
              + " numbers at once for an input of this size");
    }
    buffer.placeAt((int) end);
    held.put(buffer, size);
    end += size;
  }

  void release(Buffer buffer) {
    freeBySize
        .computeIfAbsent(held.getOrDefault(buffer, 0), size -> new ArrayDeque<>())
        .push(buffer.address());
  }

  /** The length that the array needs. */
  public int size() {
    return (int) end + WorkerMemory.SLACK;
  }
}
