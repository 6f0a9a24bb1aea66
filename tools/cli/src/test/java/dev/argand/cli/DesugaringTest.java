package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Code that is written out does what the JDK's own linking does. */
class DesugaringTest {
  /** Its instances list the outcome of comparing, hashing and switching over many values. */
  public record Sample(boolean flag, int count, long size, float gain, double level, Object tag)
      implements Supplier<List<Object>> {
    public Sample() {
      this(false, 0, 0, 0, 0, null);
    }

    @Override
    public List<Object> get() {
      List<Object> values =
          Arrays.asList(
              this,
              new Sample(),
              null,
              "",
              "text",
              1,
              2.0,
              new Sample(true, 0, 0, 0, 0, null),
              new Sample(false, -1, 0, 0, 0, null),
              new Sample(false, 0, 1L << 40, 0, 0, null),
              new Sample(false, 0, 0, -0f, 0, null),
              new Sample(false, 0, 0, 0, Double.NaN, null),
              new Sample(false, 0, 0, 0, Double.NaN, null),
              new Sample(true, 1, 2, 3, 4, List.of(5)),
              new Sample(true, 1, 2, 3, 4, List.of(5)));
      List<Object> outcomes = new ArrayList<>();
      for (Object value : values) {
        outcomes.add(
            switch (value) {
              case null -> "null";
              case String text when text.isEmpty() -> "empty";
              case CharSequence text -> text.length();
              case Integer number -> number;
              case Sample sample -> sample.hashCode();
              default -> "other";
            });
        for (Object other : values) {
          outcomes.add(value != null && value.equals(other));
        }
      }
      return outcomes;
    }
  }

  @Test
  void recordsAndSwitchesBehaveAsBefore() throws IOException, ReflectiveOperationException {
    byte[] bytes;
    try (InputStream file = Sample.class.getResourceAsStream("DesugaringTest$Sample.class")) {
      bytes = LauncherJar.rewritten(file.readAllBytes(), new Desugaring());
    }
    assertThat(
            ClassFile.of().parse(bytes).methods().stream()
                .flatMap(method -> method.code().orElseThrow().elementStream())
                .filter(InvokeDynamicInstruction.class::isInstance)
                .map(call -> ((InvokeDynamicInstruction) call).name().stringValue()))
        .containsExactly("toString");
    Class<?> rewritten =
        new ClassLoader() {
          Class<?> define() {
            return defineClass(null, bytes, 0, bytes.length);
          }
        }.define();
    assertThat(((Supplier<?>) rewritten.getConstructor().newInstance()).get())
        .isEqualTo(new Sample().get());
  }
}
