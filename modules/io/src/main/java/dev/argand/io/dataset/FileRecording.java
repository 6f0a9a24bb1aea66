package dev.argand.io.dataset;

import dev.argand.core.Tensor;
import dev.argand.io.DataArray;
import dev.argand.nn.Recording;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.nn.internal.ReusedTensor;

/** A signal in a file. Long reads into a caller's room are decoded ahead of it. */
final class FileRecording implements Recording {
  /** May refuse a block [1, channels, instants], which starts at an instant. */
  interface Check {
    void accept(Tensor block, long from);
  }

  /** A shorter read is done sooner than another thread could be woken for it. */
  private static final int LONG_READ = 1 << 14;

  private final DataArray values;
  private final Check check;
  private final ReadAhead<Tensor> ahead;

  /** The values are [1, channels, instants]. */
  FileRecording(DataArray values, Check check) {
    this.values = values;
    this.check = check;
    ahead =
        ReadAhead.reusing(
            (from, to, room) -> values.slice(2, (int) from, (int) to).read(room),
            values.shape().get(2),
            1,
            values.shape().get(1),
            () -> new ReusedTensor(values.domain(), values.precision()));
  }

  @Override
  public long length() {
    return values.shape().get(2);
  }

  @Override
  public Tensor read(long from, long to) {
    Tensor instants = values.slice(2, Math.toIntExact(from), Math.toIntExact(to)).read();
    check.accept(instants, from);
    return instants;
  }

  @Override
  public void read(long from, long to, Tensor.Builder room) {
    Tensor instants = to - from < LONG_READ ? read(from, to) : ahead.read(new Range(from, to));
    check.accept(instants, from);
    room.write(0, instants, 0, instants.size());
  }
}
