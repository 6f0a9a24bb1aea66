package dev.argand.core.internal;

import dev.argand.core.ArgandException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/** Where a provider came from, and which versions its jar states. */
public final class Jars {
  private static final Pattern VERSIONED = Pattern.compile("-(\\d.*)\\.jar$");

  private Jars() {}

  /** The version of the class's module or jar, or "unknown". */
  public static String version(Class<?> type) {
    try {
      return Optional.ofNullable(type.getModule().getDescriptor())
          .flatMap(ModuleDescriptor::rawVersion)
          .or(() -> jar(type).flatMap(jar -> attribute(jar, "Implementation-Version")))
          .or(() -> jar(type).flatMap(Jars::versionInName))
          .orElse("unknown");
    } catch (UncheckedIOException _) {
      return "unknown";
    }
  }

  private static Optional<String> versionInName(Path jar) {
    return VERSIONED
        .matcher(jar.getFileName().toString())
        .results()
        .findFirst()
        .map(m -> m.group(1));
  }

  /** The jar that holds the class, if one does. */
  public static Optional<Path> jar(Class<?> type) {
    return Optional.of(source(type))
        .filter(name -> name.endsWith(".jar"))
        .map(Path::of)
        .filter(Files::isRegularFile);
  }

  private static Optional<String> attribute(Path jar, String name) {
    try (JarFile file = new JarFile(jar.toFile())) {
      return Optional.ofNullable(file.getManifest())
          .map(manifest -> manifest.getMainAttributes().getValue(name));
    } catch (IOException fault) {
      throw new UncheckedIOException(fault.getMessage(), fault);
    }
  }

  /** Refuses a jar that was built for another series of Argand than the current one. */
  public static void checkVersion(Path jar, String current) {
    String built = attribute(jar, "Argand-Version").orElse(current);
    if (!series(built).equals(series(current))) {
      throw new ArgandException("it was built for Argand " + built + ", but this is " + current);
    }
  }

  private static String series(String version) {
    return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }

  /** The jar, folder or module that the class came from. */
  public static String source(Class<?> type) {
    CodeSource code = type.getProtectionDomain().getCodeSource();
    return code == null || code.getLocation() == null ? type.getName() : name(code.getLocation());
  }

  /** A location as a path, where it is one. */
  public static String name(URL location) {
    try {
      return Path.of(location.toURI()).toString();
    } catch (URISyntaxException | RuntimeException _) {
      return location.toString();
    }
  }
}
