package dev.argand.cli;

import com.google.common.primitives.Bytes;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Makes the one jar that the launchers run, which starts sooner than many. It is for this JDK
 * alone, so it keeps one version of each class of a multi-release jar.
 */
public final class LauncherJar {
  private static final String META = "META-INF/";
  private static final String SERVICES = META + "services/";

  private LauncherJar() {}

  /** Takes the new jar and then those to join, which must also be on the class path. */
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Map<String, byte[]> files = new TreeMap<>();
    for (int index = 1; index < args.length; index++) {
      add(Path.of(args[index]), files);
    }
    AnnotationCompiler.addTo(files);
    try (ZipOutputStream joined =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(Path.of(args[0]))))) {
      // The image's archive compresses better as a whole.
      joined.setLevel(0);
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        joined.putNextEntry(new ZipEntry(file.getKey()));
        joined.write(file.getValue());
      }
    }
  }

  private static void add(Path jar, Map<String, byte[]> files) throws IOException {
    try (JarFile source = new JarFile(jar.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
      for (JarEntry entry : source.versionedStream().filter(each -> !each.isDirectory()).toList()) {
        String name = entry.getName();
        byte[] bytes = source.getInputStream(entry).readAllBytes();
        if (name.startsWith(SERVICES)) {
          files.merge(name, bytes, (some, more) -> Bytes.concat(some, new byte[] {'\n'}, more));
        } else if (name.startsWith(META)) {
          // Licences and notices keep their jar's name.
          files.put(META + jar.getFileName() + "/" + name.substring(META.length()), bytes);
        } else if (!name.equals("module-info.class")) {
          files.putIfAbsent(name, name.endsWith(".class") ? readyToCache(name, bytes) : bytes);
        }
      }
    }
  }

  /**
   * Picocli is compiled for Java 5, whose classes have no stack maps, and the JVM leaves those out
   * of a start-up cache. Copying the code instruction by instruction has the maps computed.
   */
  private static byte[] readyToCache(String name, byte[] bytes) {
    if (name.startsWith("picocli/")) {
      return rewritten(bytes, Redirection.ANNOTATIONS);
    }
    CodeTransform ours = new Desugaring().andThen(Redirection.COMPARATORS);
    if (name.equals("dev/argand/cli/Main.class")) {
      return rewritten(bytes, ours.andThen(Redirection.ANNOTATIONS));
    }
    return name.startsWith("dev/argand/") ? rewritten(bytes, ours) : bytes;
  }

  /** The class with its code transformed, in a format that has stack maps. */
  static byte[] rewritten(byte[] bytes, CodeTransform change) {
    ClassFile format = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
    ClassTransform newVersion =
        (builder, element) ->
            builder.with(
                element instanceof ClassFileVersion version
                        && version.majorVersion() < ClassFile.JAVA_8_VERSION
                    ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                    : element);
    return format.transformClass(
        format.parse(bytes), newVersion.andThen(ClassTransform.transformingMethodBodies(change)));
  }
}
