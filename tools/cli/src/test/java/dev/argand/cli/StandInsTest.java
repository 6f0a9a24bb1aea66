package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.argand.cli.command.TrainCommand;
import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.Subcommand;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What the launchers' jar has in place of the JDK's methods gives the same results. */
class StandInsTest {
  /** Sorts words in every way that has a stand-in. */
  public static final class Sorter implements Supplier<List<List<String>>> {
    @Override
    public List<List<String>> get() {
      Comparator<String> byLength = Comparator.comparingInt(String::length);
      return Stream.of(
              byLength,
              Comparator.comparing(String::strip),
              Comparator.comparing(String::strip, Comparator.reverseOrder()),
              Comparator.<String>comparingLong(word -> -word.charAt(0)),
              Comparator.<String>comparingDouble(word -> 1.0 / word.indexOf('a')),
              byLength.thenComparing(Comparator.reverseOrder()),
              byLength.thenComparing(String::strip),
              byLength.thenComparingInt(word -> word.charAt(1)),
              byLength.thenComparingLong(word -> -word.charAt(1)))
          .map(order -> Stream.of("ba", "ab ", " ca", "cc", "aa", "bcb").sorted(order).toList())
          .toList();
    }
  }

  @Test
  void comparatorsOrderAlike() throws IOException, ReflectiveOperationException {
    Map<String, byte[]> files = files(Sorter.class, PlainComparators.class);
    files.replaceAll((_, bytes) -> LauncherJar.rewritten(bytes, Redirection.COMPARATORS));
    assertThat(files.get(file(Sorter.class.getName()))).asString().contains("PlainComparators");
    Object sorter = load(files, Sorter.class).getConstructor().newInstance();
    assertThat(((Supplier<?>) sorter).get()).isEqualTo(new Sorter().get());
  }

  @Test
  void compiledAnnotationsHaveTheSameValues() throws IOException, ReflectiveOperationException {
    Class<?>[] owners = {Main.class, TrainCommand.class, ModelOptions.class, Subcommand.class};
    Map<String, byte[]> files = files(owners);
    files.putAll(files(CompiledAnnotations.class));
    AnnotationCompiler.addTo(files);
    files.keySet().removeIf(name -> !name.contains("CompiledAnnotations"));
    Method lookUp =
        load(files, CompiledAnnotations.class)
            .getMethod("getAnnotation", AnnotatedElement.class, Class.class);

    List<AnnotatedElement> elements = new ArrayList<>(List.of(Object.class.getMethods()));
    for (Class<?> owner : owners) {
      elements.add(owner);
      elements.addAll(List.of(owner.getDeclaredFields()));
    }
    for (AnnotatedElement element : elements) {
      for (Class<? extends Annotation> type :
          List.of(Command.class, Option.class, Parameters.class, Mixin.class, Spec.class)) {
        Object compiled = lookUp.invoke(null, element, type);
        // The JDK's own annotation compares every value.
        assertThat(element.getAnnotation(type)).isEqualTo(compiled);
        assertThat(compiled != null && Proxy.isProxyClass(compiled.getClass())).isFalse();
      }
    }
  }

  private static String file(String className) {
    return className.replace('.', '/') + ".class";
  }

  private static Map<String, byte[]> files(Class<?>... types) throws IOException {
    Map<String, byte[]> files = new HashMap<>();
    for (Class<?> type : types) {
      String file = file(type.getName());
      files.put(file, Resources.toByteArray(type.getResource("/" + file)));
    }
    return files;
  }

  /** The class as these files have it. */
  private static Class<?> load(Map<String, byte[]> files, Class<?> type)
      throws ClassNotFoundException {
    return new ClassLoader(StandInsTest.class.getClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = files.get(file(name));
        Class<?> known = bytes == null ? super.loadClass(name, resolve) : findLoadedClass(name);
        return known != null ? known : defineClass(name, bytes, 0, bytes.length);
      }
    }.loadClass(type.getName());
  }
}
