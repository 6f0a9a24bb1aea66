package dev.argand.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** A third party's plugin, which no class path has. */
final class Plugins {
  private Plugins() {}

  /** Builds the jar of the activation "mirror", alone in a new directory. */
  static Path jar(Path folder) throws IOException {
    Path classes = folder.resolve("classes");
    Path source =
        Files.writeString(
            folder.resolve("Mirror.java"),
            """
            package com.example;
            import dev.argand.core.formula.Formula;
            import dev.argand.core.plugin.*;
            public final class Mirror extends AbstractPlugin implements Activation {
              public Mirror() { super("mirror", "the conjugate"); }
              public Formula formula(ActivationContext context) { return Formula.parse("conj(z)"); }
            }
            """);
    Files.writeString(
        Files.createDirectories(classes.resolve("META-INF/services"))
            .resolve("dev.argand.core.plugin.Activation"),
        "com.example.Mirror");
    Path jar = Files.createDirectories(folder.resolve("plugins")).resolve("mirror-1.0.jar");
    tool(
        "javac",
        "-proc:none",
        "-cp",
        TwoExecutors.JAR.toString(),
        "-d",
        classes.toString(),
        source.toString());
    tool("jar", "--create", "--file", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
