package dev.argand.plugin.vector.machine;

import java.lang.module.ModuleFinder;
import java.lang.reflect.Method;
import java.util.Optional;

/**
 * The module of the Vector API, which is normally loaded when Java starts.
 *
 * <p>Java then prints a warning and makes little use of a start-up cache. So a program on the class
 * path may leave the module out and give {@code --add-exports
 * java.base/jdk.internal.module=ALL-UNNAMED}. That allows the call by which the JDK loads its own
 * agents' modules, and the Vector API is then loaded when the first kernel is generated.
 */
public final class VectorModule {
  private static final String NAME = "jdk.incubator.vector";
  private static final String LOADER_PACKAGE = "jdk.internal.module";

  private static boolean loaded = ModuleLayer.boot().findModule(NAME).isPresent();

  private VectorModule() {}

  /** Whether the module is loaded or can be. */
  static synchronized boolean isAvailable() {
    return loaded || (loader().isPresent() && ModuleFinder.ofSystem().find(NAME).isPresent());
  }

  public static synchronized void load() {
    try {
      if (!loaded) {
        loader().orElseThrow().invoke(null, NAME);
        loaded = true;
      }
    } catch (ReflectiveOperationException fault) {
      throw new LinkageError("cannot load " + NAME, fault);
    }
  }

  private static Optional<Method> loader() {
    Module self = VectorModule.class.getModule();
    if (self.isNamed() || !Object.class.getModule().isExported(LOADER_PACKAGE, self)) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          Class.forName(LOADER_PACKAGE + ".Modules").getMethod("loadModule", String.class));
    } catch (ReflectiveOperationException _) {
      return Optional.empty();
    }
  }
}
