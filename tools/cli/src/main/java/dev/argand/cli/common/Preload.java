package dev.argand.cli.common;

import com.google.common.util.concurrent.Uninterruptibles;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * Does, while the arguments are parsed, what a command with a model would have to do after that.
 */
public final class Preload {
  private static final List<Thread> THREADS = new CopyOnWriteArrayList<>();

  private Preload() {}

  /** Starts what a command with these arguments is likely to need, on other threads. */
  public static void start(String... args) {
    run(() -> PluginOptions.BUILT_IN.get().backend());
    if (Stream.of(args).anyMatch(word -> word.endsWith(".safetensors"))) {
      // The parser of a saved model's header uses this class, which takes over 10 ms to initialise.
      run(() -> {
        var _ = BigDecimal.ONE;
      });
    }
  }

  private static void run(Runnable task) {
    THREADS.add(Thread.ofPlatform().daemon().uncaughtExceptionHandler((_, _) -> {}).start(task));
  }

  /**
   * Waits for them, since two threads that initialise the same classes in opposite orders can
   * deadlock. A fault is left for the command to meet.
   */
  public static void finish() {
    THREADS.forEach(Uninterruptibles::joinUninterruptibly);
  }
}
