package dev.argand.cli;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the methods of {@link AnnotatedElement} by which picocli reads its annotations. The
 * JDK's generate a proxy class for each type that they meet, which a start-up cache cannot hold.
 * These take the classes that {@link AnnotationCompiler} wrote.
 */
public final class CompiledAnnotations {
  private CompiledAnnotations() {}

  /** Whether the element has an annotation of this type. */
  public static boolean isAnnotationPresent(
      AnnotatedElement element, Class<? extends Annotation> type) {
    return getAnnotation(element, type) != null;
  }

  /** The element's annotation of this type. */
  public static <A extends Annotation> @Nullable A getAnnotation(
      AnnotatedElement element, Class<A> type) {
    Class<?> owner = owner(element);
    if (owner == null || !isPicocli(type)) {
      return element.getAnnotation(type);
    }
    if (isCompiled(owner.getName())) {
      return element instanceof Method ? null : type.cast(find(key(element, type)));
    }
    // Picocli also looks at the methods of Object.
    return owner.getClassLoader() == null ? null : element.getAnnotation(type);
  }

  private static @Nullable Class<?> owner(AnnotatedElement element) {
    if (element instanceof Field || element instanceof Method) {
      return ((Member) element).getDeclaringClass();
    }
    return element instanceof Class<?> type ? type : null;
  }

  static boolean isPicocli(Class<? extends Annotation> type) {
    return type.getName().startsWith("picocli.");
  }

  /** Whether the annotations on a class of this name, and on its members, are compiled. */
  static boolean isCompiled(String className) {
    return className.startsWith("dev.argand.cli.") || className.startsWith("picocli.");
  }

  /** What tells one annotation from all others. */
  static String key(AnnotatedElement element, Class<? extends Annotation> type) {
    return switch (element) {
      case Class<?> owner -> owner.getName() + "@" + type.getName();
      case Field field ->
          field.getDeclaringClass().getName() + "#" + field.getName() + "@" + type.getName();
      default ->
          throw new IllegalArgumentException(
              "only classes and fields may have picocli's annotations, not " + element);
    };
  }

  /** The annotation with this key, if any. {@link AnnotationCompiler} writes the body. */
  @SuppressWarnings("DoNotCallSuggester")
  static @Nullable Annotation find(String key) {
    throw new IllegalStateException("only the launchers' jar can look up " + key);
  }
}
