package dev.argand.io.internal;

import static com.google.common.base.Preconditions.checkState;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.DataArray;
import dev.argand.io.DataArray.Encoding;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Joins blocks along their first axis into an array that need not fit the heap. */
public final class Spool {
  private final Storage storage = new Storage();
  private @Nullable DataArray first;
  private long rows;

  /** An empty spool. */
  public Spool() {}

  /** Adds rows of the same shape and domain as the earlier ones. */
  public void add(DataArray block) {
    first = first == null ? block : first;
    if (!block.shape().from(1).equals(first.shape().from(1)) || block.domain() != first.domain()) {
      throw new ArgandException("cannot put " + block + " after " + first + " in one array");
    }
    try {
      Packing.write(block, first.precision(), storage);
    } catch (IOException e) {
      throw full(e);
    }
    rows += block.shape().get(0);
  }

  /** Adds a tensor's rows. */
  public void add(Tensor block) {
    add(DataArray.of(block));
  }

  /** All rows. The spool takes no more. */
  public DataArray finish() {
    checkState(first != null, "nothing was added");
    Shape shape = first.shape().with(0, DataArray.shapeOf(rows).get(0));
    try (storage) {
      return DataArray.packed(
          shape, first.domain(), Encoding.of(first.precision()), storage.contents());
    } catch (IOException e) {
      throw full(e);
    }
  }

  private static ArgandException full(IOException cause) {
    return new ArgandException(
        "cannot write to the temporary folder: " + cause.getMessage(), cause);
  }
}
