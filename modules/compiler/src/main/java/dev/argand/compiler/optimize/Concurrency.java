package dev.argand.compiler.optimize;

/**
 * The threads that a plan is laid out for. That decides the order of independent statements and the
 * addresses of buffers, and never a result. Any plan runs on any number of threads.
 *
 * @param ofBatch those that divide the statements which run once for the batch
 * @param ofTile those that divide the statements of one tile
 */
public record Concurrency(int ofBatch, int ofTile) {
  /** One thread, for which a plan takes the least memory. */
  public static final Concurrency NONE = new Concurrency(1, 1);
}
