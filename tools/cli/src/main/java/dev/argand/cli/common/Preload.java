package dev.argand.cli.common;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import org.jspecify.annotations.Nullable;

/**
 * Does, while the arguments are parsed, what a command with a model would have to do after that:
 * finds the plugins, and runs the code that reads and traces a model for the first time.
 */
public final class Preload {
  private static final String MODEL =
      "{input: {shape: [1], type: complex}, layers: [dense: 1, modrelu]}";

  private static volatile @Nullable Thread thread;

  private Preload() {}

  /** Starts it on a thread of its own. */
  public static void start() {
    thread =
        Thread.ofPlatform().daemon().uncaughtExceptionHandler((_, _) -> {}).start(Preload::load);
  }

  private static void load() {
    Registry registry = PluginOptions.BUILT_IN.get();
    Network.of(ModelFiles.parse(MODEL), registry);
    registry.backend();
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
