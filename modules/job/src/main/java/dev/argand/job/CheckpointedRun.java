package dev.argand.job;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.internal.AtomicFile;
import dev.argand.job.output.Rescue;
import dev.argand.nn.Network;
import dev.argand.train.DivergedException;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Trains one network into one file, and keeps the run's state beside it: now and then, and when the
 * thread is interrupted or the JVM is asked to exit.
 *
 * <p>A checkpoint can be taken only between two steps. So on Ctrl-C a shutdown hook raises a flag
 * and holds the JVM until the training thread has seen the flag and written its state.
 */
final class CheckpointedRun implements AutoCloseable {
  /** Training goes on for at least this many times as long as the last write took. */
  private static final int PAUSE_FACTOR = 50;

  private static final Duration LONGEST_LAST_STEP = Duration.ofSeconds(20);
  private static final int HEADER_BYTES = 1 << 13;

  private final LocalOutput out;
  private final Path checkpoint;
  private final long periodNanos;
  private final JobListener listener;
  private final RunLock lock;
  private final Thread hook = new Thread(this::beforeExit);

  /** Taken while there is work that an exit would lose. */
  private final Semaphore idle = new Semaphore(1);

  private volatile boolean exiting;

  /** Becomes the owner of the output's checkpoint. */
  CheckpointedRun(LocalOutput out, Duration period) {
    this.out = out;
    this.checkpoint = out.checkpoint();
    this.periodNanos = TimeUnit.NANOSECONDS.convert(period);
    this.listener = out.listener();
    this.lock = RunLock.take(out);
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** The trainer, going on from the checkpoint if there is one. */
  Trainer resuming(Trainer trainer) {
    if (!Files.exists(checkpoint)) {
      listener.note("There is no " + checkpoint + ", so training starts from the beginning.");
      return trainer;
    }
    return trainer.resuming(CheckpointFile.read(checkpoint));
  }

  /** An earlier run's checkpoint may be hours of work, so a new run does not write over it. */
  void setEarlierCheckpointAside() {
    if (!Files.exists(checkpoint)) {
      return;
    }
    Path free =
        IntStream.iterate(1, number -> number + 1)
            .mapToObj(number -> checkpoint.resolveSibling(checkpoint.getFileName() + "." + number))
            .filter(name -> !Files.exists(name))
            .findFirst()
            .orElseThrow();
    try {
      Files.move(checkpoint, free);
    } catch (IOException e) {
      throw new ArgandException(checkpoint + " is of an earlier run and cannot be moved aside", e);
    }
    listener.warn("Starting afresh, not resuming; the earlier checkpoint is now " + free + ".");
  }

  /** Takes the remaining steps, and saves the network. */
  void finish(Training training) {
    reserveRoom(training.network());
    idle.acquireUninterruptibly();
    try {
      if (training.stepsDone() > 0) {
        listener.note(
            training.isDone()
                ? "This model had finished training."
                : "Resuming after step " + training.stepsDone() + " of " + training.steps() + ".");
      }
      takeSteps(training);
      lock.freeReserve();
      save(training);
    } catch (DivergedException fault) {
      lock.freeReserve();
      throw Rescue.lastGood(fault, out);
    } finally {
      idle.release();
    }
  }

  private void reserveRoom(Network network) {
    long numbers =
        network.weights().values().stream()
            .mapToLong(weight ->
                (long) weight.size() * weight.domain().parts() * weight.precision().bytes())
            .sum();
    try {
      lock.reserve(numbers + HEADER_BYTES);
    } catch (IOException fault) {
      throw new ArgandException(out + ": cannot be written: " + fault.getMessage(), fault);
    }
  }

  private void takeSteps(Training training) {
    long lastWrite = System.nanoTime();
    long pause = periodNanos;
    while (!training.isDone()) {
      if (exiting) {
        throw leave(training);
      }
      try {
        training.step();
      } catch (CancellationException _) {
        throw leave(training);
      }
      long now = System.nanoTime();
      if (now - lastWrite >= pause) {
        keepState(training);
        lastWrite = System.nanoTime();
        pause = Math.max(periodNanos, PAUSE_FACTOR * (lastWrite - now));
      }
    }
  }

  private CancellationException leave(Training training) {
    withoutInterrupt(() -> {
      lock.freeReserve();
      if (keepState(training)) {
        listener.interrupted(checkpoint);
      }
    });
    return new CancellationException("interrupted after step " + training.stepsDone());
  }

  private void save(Training training) {
    try {
      withoutInterrupt(() -> Rescue.save(training.network(), out));
    } catch (ArgandException fault) {
      // A run that resumes from the final state has only the saving left to do.
      keepState(training);
      throw fault;
    }
    listener.note("Saved " + out + ".");
  }

  /**
   * An interrupted thread cannot write a file, so its status is put off until the write is done.
   */
  private static void withoutInterrupt(Runnable write) {
    boolean interrupted = Thread.interrupted();
    try {
      write.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Writes the checkpoint, and says whether it could. */
  boolean keepState(Training training) {
    try {
      CheckpointFile.write(training.checkpoint(), checkpoint, IfExists.OVERWRITE);
      return true;
    } catch (ArgandException fault) {
      // The run is worth more than its checkpoint.
      listener.warn("No checkpoint was kept: " + fault.getMessage());
      return false;
    }
  }

  /** Removes the checkpoint, once all that the job makes is written. */
  void discardState() {
    AtomicFile.delete(checkpoint);
  }

  private void beforeExit() {
    exiting = true;
    if (Uninterruptibles.tryAcquireUninterruptibly(idle, LONGEST_LAST_STEP)) {
      idle.release();
    } else {
      listener.warn("The step did not end in time, so the last checkpoint stands.");
    }
    lock.close();
  }

  @Override
  public void close() {
    lock.close();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The JVM is exiting already.
    }
  }
}
