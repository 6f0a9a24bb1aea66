package dev.argand.core.plugin;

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
final class Jars {
  private static final Pattern VERSIONED = Pattern.compile("-(\\d.*)\\.jar$");

  private Jars() {}

  static String version(Class<?> type) {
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

  static Optional<Path> jar(Class<?> type) {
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

  static void checkVersion(Path jar) {
    String built = attribute(jar, "Argand-Version").orElse(Registry.VERSION);
    if (!series(built).equals(series(Registry.VERSION))) {
      throw new ArgandException(
          "it was built for Argand " + built + ", but this is " + Registry.VERSION);
    }
  }

  private static String series(String version) {
    return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }

  static String source(Class<?> type) {
    CodeSource code = type.getProtectionDomain().getCodeSource();
    return code == null || code.getLocation() == null ? type.getName() : name(code.getLocation());
  }

  static String name(URL location) {
    try {
      return Path.of(location.toURI()).toString();
    } catch (URISyntaxException | RuntimeException _) {
      return location.toString();
    }
  }
}
