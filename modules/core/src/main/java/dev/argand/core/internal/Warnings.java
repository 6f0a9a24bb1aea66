package dev.argand.core.internal;

import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Logs through SLF4J. Where that has no provider it would drop the message, so the platform's
 * logger takes it, which by default writes to standard error.
 */
public final class Warnings {
  private static final boolean HEARD = hasProvider();
  private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

  private Warnings() {}

  /** Logs a warning under the name of a class. */
  public static void log(Class<?> source, String message) {
    if (HEARD) {
      LoggerFactory.getLogger(source).warn("{}", message);
    } else if (SAID.add(message)) {
      System.getLogger(source.getName()).log(System.Logger.Level.WARNING, message);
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
