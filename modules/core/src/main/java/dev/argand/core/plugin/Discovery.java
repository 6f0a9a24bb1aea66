package dev.argand.core.plugin;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import dev.argand.core.ArgandException;
import dev.argand.core.backend.Backend;
import dev.argand.core.internal.Jars;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Registry.Entry;
import dev.argand.core.plugin.Registry.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Spliterator;
import java.util.stream.Stream;

/** Finds providers, and keeps a broken one from harming the rest. */
final class Discovery {
  /** ServiceLoader does not promise to move on after an error. */
  private static final int MAX_FAILURES = 100;

  private final List<Entry> entries = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();
  private final ClassLoader parent =
      Objects.requireNonNullElse(
          Thread.currentThread().getContextClassLoader(), Registry.class.getClassLoader());

  List<Entry> entries() {
    return entries;
  }

  List<String> failures() {
    return failures;
  }

  void searchPaths() {
    search(parent);
    if (entries.isEmpty() && !parent.equals(Registry.class.getClassLoader())) {
      search(Registry.class.getClassLoader());
    }
  }

  void searchDirectory(Path directory) {
    if (!Files.isDirectory(directory)) {
      throw new ArgandException(directory + ": there is no such directory of plugins");
    }
    try (Stream<Path> files = Files.list(directory)) {
      List<URL> jars = new ArrayList<>();
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
        try {
          Jars.checkVersion(jar, Registry.VERSION);
          jars.add(jar.toUri().toURL());
        } catch (IOException | UncheckedIOException | ArgandException fault) {
          failures.add(jar + " was not loaded: " + fault.getMessage());
        }
      }
      jars.forEach(jar -> search(new JarLoader(jar, jars, parent)));
    } catch (IOException fault) {
      throw new ArgandException(directory + ": cannot be listed: " + fault.getMessage(), fault);
    }
  }

  private void search(ClassLoader loader) {
    for (Kind kind : Kind.values()) {
      Spliterator<? extends ServiceLoader.Provider<?>> providers =
          ServiceLoader.load(kind.service, loader).stream().spliterator();
      boolean more = true;
      while (more && failures.size() < MAX_FAILURES) {
        try {
          more = providers.tryAdvance(provider -> add(kind, provider, loader));
        } catch (ServiceConfigurationError | LinkageError fault) {
          failures.add(failure(declarer(kind, loader, fault), "a provider", fault));
        }
      }
    }
  }

  private void add(Kind kind, ServiceLoader.Provider<?> provider, ClassLoader loader) {
    Class<?> type = provider.type();
    if (loader instanceof JarLoader && !loader.equals(type.getClassLoader())) {
      return;
    }
    try {
      Entry entry = describe(kind, provider.get());
      if (!entry.isBuiltIn()) {
        checkComplete(kind, entry.provider().getClass());
        Jars.jar(type).ifPresent(jar -> Jars.checkVersion(jar, Registry.VERSION));
      }
      entries.add(entry);
    } catch (ServiceConfigurationError | LinkageError | RuntimeException fault) {
      failures.add(failure(Jars.source(type), type.getName(), fault));
    }
  }

  static Entry describe(Kind kind, Object provider) {
    Entry entry;
    if (provider instanceof Plugin plugin) {
      plugin.options().forEach(option -> checkName(option.name()));
      entry = new Entry(kind, plugin.name(), plugin.summary(), provider);
    } else {
      Backend backend = (Backend) provider;
      entry = new Entry(kind, backend.name(), backend.summary(), provider);
    }
    checkName(entry.name());
    return entry;
  }

  private static void checkName(String name) {
    checkArgument(
        !name.isEmpty() && name.equals(PlainData.canonical(name)),
        "the name '%s' must be in lower case, with hyphens between words",
        name);
  }

  private static void checkComplete(Kind kind, Class<?> type) {
    for (Method method : type.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers())) {
        throw new AbstractMethodError("the " + kind + " lacks the method " + method.getName());
      }
    }
  }

  static String failure(String source, String provider, Throwable fault) {
    Throwable root = Throwables.getRootCause(fault);
    boolean mismatch = root instanceof LinkageError || root instanceof ClassNotFoundException;
    return source
        + ": "
        + provider
        + " failed: "
        + (root instanceof ArgandException ? root.getMessage() : root)
        + (mismatch
            ? "; it lacks a library or was built for another version of Argand or Java"
            : "");
  }

  /** The jar that lists the class which an error is about. */
  private static String declarer(Kind kind, ClassLoader loader, Throwable fault) {
    if (loader instanceof JarLoader own) {
      return Jars.name(own.getURLs()[0]);
    }
    String message = String.valueOf(fault.getMessage()).replace('/', '.');
    try {
      String services = "META-INF/services/" + kind.service.getName();
      for (URL list : Collections.list(loader.getResources(services))) {
        if (Resources.readLines(list, UTF_8).stream()
            .anyMatch(line -> !line.isBlank() && message.contains(line.strip()))) {
          return list.toString().replaceFirst("^(jar:)?file:", "").replace("!/" + services, "");
        }
      }
    } catch (IOException unreadable) {
      fault.addSuppressed(unreadable);
    }
    return "the class path";
  }

  /** Offers the services of one jar, which may use the jars beside it as libraries. */
  private static final class JarLoader extends URLClassLoader {
    JarLoader(URL jar, List<URL> beside, ClassLoader parent) {
      super(Stream.concat(Stream.of(jar), beside.stream()).toArray(URL[]::new), parent);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
      if (!name.startsWith("META-INF/services/dev.argand.")) {
        return super.getResources(name);
      }
      String own = "jar:" + getURLs()[0] + "!";
      return Collections.enumeration(
          Collections.list(findResources(name)).stream()
              .filter(url -> url.toString().startsWith(own))
              .toList());
    }
  }
}
