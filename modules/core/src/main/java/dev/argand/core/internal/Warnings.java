package dev.argand.core.internal;

import java.util.ServiceLoader;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.SLF4JServiceProvider;

/** Logs through SLF4J, but leaves it alone where it has no provider, as it would print a notice. */
public final class Warnings {
  private static final boolean HEARD = hasProvider();

  private Warnings() {}

  /** Logs a warning under the name of a class. */
  public static void log(Class<?> source, String message) {
    if (HEARD) {
      LoggerFactory.getLogger(source).warn("{}", message);
    }
  }

  private static boolean hasProvider() {
    boolean isVersion1 = LoggerFactory.class.getResource("spi/SLF4JServiceProvider.class") == null;
    return isVersion1
        || System.getProperty("slf4j.provider") != null
        || ServiceLoader.load(SLF4JServiceProvider.class, LoggerFactory.class.getClassLoader())
            .stream()
            .findAny()
            .isPresent();
  }
}
