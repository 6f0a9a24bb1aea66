package dev.argand.integration;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.plugin.Registry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Maven as a user has it after installing this build. Its local repository holds this build's
 * artifacts and links to all else in the real one, so Argand is never installed there.
 */
final class OutsideMaven {
  static final Path ROOT = Path.of(System.getProperty("argand.root"));
  private static final Pattern MODULE = Pattern.compile("<module>(.+)</module>");
  private static final Pattern ARTIFACT = Pattern.compile("(?m)^  <artifactId>(.+)</artifactId>");

  private final Path repository;

  OutsideMaven(Path repository) throws IOException {
    this.repository = repository;
    Path real = Path.of(System.getProperty("maven.repository"));
    linkAllBut("dev", real, repository);
    linkAllBut("argand", real.resolve("dev"), repository.resolve("dev"));
    install(ROOT);
    for (String module : find(MODULE, ROOT)) {
      install(ROOT.resolve(module));
    }
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.isDirectory(from) ? Files.list(from) : Stream.empty()) {
      for (Path entry : entries.filter(each -> !each.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }

  private void install(Path module) throws IOException {
    String artifact = find(ARTIFACT, module).getFirst();
    String file = artifact + "-" + Registry.VERSION;
    Path folder =
        Files.createDirectories(repository.resolve("dev/argand", artifact, Registry.VERSION));
    Files.copy(module.resolve("pom.xml"), folder.resolve(file + ".pom"));
    Path jar = module.resolve("target", file + ".jar");
    if (Files.exists(jar)) {
      Files.copy(jar, folder.resolve(file + ".jar"));
    }
  }

  /** Copies a project of this checkout into a folder, and gives the copy. */
  static Path copy(String project, Path folder) throws IOException {
    Path source = ROOT.resolve(project);
    Path copy = folder.resolve("a project");
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.filter(each -> !each.startsWith(source.resolve("target"))).toList()) {
        Files.copy(file, copy.resolve(source.relativize(file)), COPY_ATTRIBUTES);
      }
    }
    return copy;
  }

  private static List<String> find(Pattern pattern, Path module) throws IOException {
    String pom = Files.readString(module.resolve("pom.xml"));
    return pattern.matcher(pom).results().map(match -> match.group(1)).toList();
  }

  /** Runs Maven, which must succeed, and gives what it printed. */
  String run(Path directory, String... arguments) throws IOException, InterruptedException {
    return execute(directory, command(), arguments);
  }

  /** The words that start this Maven. */
  List<String> command() {
    Path maven = Path.of(System.getProperty("maven.home"), "bin", "mvn");
    return List.of(maven.toString(), "-B", "-Dmaven.repo.local=" + repository);
  }

  /** Runs any program in the same way. */
  static String execute(Path directory, List<String> program, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(program);
    command.addAll(List.of(arguments));
    Path log = directory.resolve("output.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder
        .environment()
        .merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (old, quick) -> old + " " + quick);
    // The enclosing Maven exports its own root, which would stand for the outside project's.
    builder
        .environment()
        .keySet()
        .removeAll(List.of("MAVEN_PROJECTBASEDIR", "MAVEN_CMD_LINE_ARGS"));
    Process process = builder.start();
    try {
      assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
    } finally {
      process.destroy();
    }
    String output = Files.readString(log);
    assertThat(process.exitValue()).as("%s%n%s", command, output).isZero();
    return output;
  }
}
