package dev.argand.cli.command;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.argand.cli.common.Console;
import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.internal.AtomicFile;
import dev.argand.store.Safetensors;
import dev.argand.train.Checkpoint;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Keeps a run's state in a file beside its output: now and then, and when it is interrupted. */
final class Checkpoints implements Consumer<Training>, AutoCloseable {
  private static final Map<String, String> FORMAT = Map.of("checkpoint.format", "1");

  /** Training goes on for this many times as long as the last write took. */
  private static final int PAUSE_FACTOR = 50;

  private static final Duration LAST_WRITE = Duration.ofSeconds(20);

  private final Path file;
  private final long period;
  private final Console console;
  private final CountDownLatch settled = new CountDownLatch(1);
  private volatile boolean interrupted;
  private long due;

  Checkpoints(Path out, double seconds, Console console) {
    if (!(seconds > 0)) {
      throw new ArgandException("--checkpoint-every must be more than 0");
    }
    this.file = fileFor(out);
    this.period = (long) (Math.min(seconds, 1e9) * 1e9);
    this.console = console;
  }

  static Path fileFor(Path out) {
    return out.resolveSibling(out.getFileName() + ".checkpoint");
  }

  Trainer resume(Trainer trainer) {
    if (!Files.exists(file)) {
      console.note("There is no " + file + ", so training starts from the beginning.");
      return trainer;
    }
    Safetensors saved = Safetensors.read(file);
    if (!saved.metadata().equals(FORMAT)) {
      throw new ArgandException(file + " is not a checkpoint of this version of Argand");
    }
    return trainer.resuming(new Checkpoint(saved.tensors()));
  }

  /** Starts the watch; the run must be passed to {@link #accept} after each step. */
  void begin(Training training) {
    due = System.nanoTime() + period;
    Thread hook =
        new Thread(() -> {
          interrupted = true;
          if (!Uninterruptibles.awaitUninterruptibly(settled, LAST_WRITE)) {
            console.note("The step did not end in time, so the last checkpoint stands.");
          }
        });
    Runtime.getRuntime().addShutdownHook(hook);
    if (training.stepsDone() > 0 && training.isDone()) {
      console.note("This model had finished training.");
    } else if (training.stepsDone() > 0) {
      console.note("Resuming after step " + training.stepsDone() + " of " + training.steps() + ".");
    }
  }

  /** An earlier run's checkpoint may be hours of work, so a new run does not write over it. */
  static void setAside(Path out, Console console) {
    Path file = fileFor(out);
    if (!Files.exists(file)) {
      return;
    }
    Path free =
        IntStream.iterate(1, number -> number + 1)
            .mapToObj(number -> file.resolveSibling(file.getFileName() + "." + number))
            .filter(Files::notExists)
            .findFirst()
            .orElseThrow();
    try {
      Files.move(file, free);
    } catch (IOException e) {
      throw new ArgandException(file + " is of an earlier run and cannot be moved aside", e);
    }
    console.note("Starting afresh, without --resume; the earlier checkpoint is now " + free + ".");
  }

  @Override
  public void accept(Training training) {
    boolean leaving = interrupted;
    long start = System.nanoTime();
    if (!leaving && start - due < 0) {
      return;
    }
    if (write(training) && leaving) {
      console.note("\nInterrupted. Add --resume to the same command to go on from here.");
    }
    long end = System.nanoTime();
    due = end + Math.max(period, PAUSE_FACTOR * (end - start));
    if (leaving) {
      settled.countDown();
      // The JVM halts now; this thread must not go on to save a half-trained model.
      Uninterruptibles.awaitUninterruptibly(new CountDownLatch(1));
    }
  }

  /** Keeps the state now, and says whether it could. */
  boolean write(Training training) {
    try {
      new Safetensors(training.checkpoint().tensors(), FORMAT).write(file, IfExists.OVERWRITE);
      return true;
    } catch (ArgandException fault) {
      // The run is worth more than its checkpoint, and the disk may have room again by its end.
      console.note("warning: " + fault.getMessage());
      return false;
    }
  }

  /** Removes a model's checkpoint, once all that the command trains is saved. */
  static void discard(Path out) {
    AtomicFile.delete(fileFor(out));
  }

  @Override
  public void close() {
    settled.countDown();
  }
}
