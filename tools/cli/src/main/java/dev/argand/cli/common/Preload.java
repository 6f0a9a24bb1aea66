package dev.argand.cli.common;

import com.google.common.util.concurrent.Uninterruptibles;
import org.jspecify.annotations.Nullable;

/** Finds the plugins and the backend while the arguments are parsed. */
public final class Preload {

  private static volatile @Nullable Thread thread;

  private Preload() {}

  /** Starts it on a thread of its own. */
  public static void start() {
    thread =
        Thread.ofPlatform().daemon().uncaughtExceptionHandler((_, _) -> {}).start(Preload::load);
  }

  private static void load() {
    PluginOptions.BUILT_IN.get().backend();
  }

  /**
   * Waits for it, since two threads that initialise the same classes in opposite orders can
   * deadlock. A fault is left for the command to meet.
   */
  public static void finish() {
    Thread started = thread;
    if (started != null) {
      Uninterruptibles.joinUninterruptibly(started);
    }
  }
}
