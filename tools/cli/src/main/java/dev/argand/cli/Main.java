package dev.argand.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.argand.cli.command.BenchCommand;
import dev.argand.cli.command.CompletionCommand;
import dev.argand.cli.command.DemoCommand;
import dev.argand.cli.command.EvalCommand;
import dev.argand.cli.command.ExplainCommand;
import dev.argand.cli.command.ExportCommand;
import dev.argand.cli.command.InspectCommand;
import dev.argand.cli.command.PluginsCommand;
import dev.argand.cli.command.PredictCommand;
import dev.argand.cli.command.TrainCommand;
import dev.argand.cli.common.Advice;
import dev.argand.cli.common.Console;
import dev.argand.cli.common.Preload;
import dev.argand.cli.saved.IntegersCommand;
import dev.argand.cli.theory.ApproximateCommand;
import dev.argand.cli.theory.CheckCommand;
import dev.argand.cli.theory.ConvertCommand;
import dev.argand.cli.theory.ReproduceCommand;
import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.plugin.Registry;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command. Exits with 0, with 2 for a fault in what the user gave, and otherwise 1. */
@Command(
    name = "argand",
    description = "Complex-valued and shift-equivariant neural networks.",
    version = "argand " + Registry.VERSION,
    mixinStandardHelpOptions = true,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    scope = ScopeType.INHERIT)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          TrainCommand.class,
          PredictCommand.class,
          EvalCommand.class,
          IntegersCommand.class,
          ExportCommand.class,
          BenchCommand.class,
          ExplainCommand.class,
          DemoCommand.class,
          CheckCommand.class,
          ApproximateCommand.class,
          ConvertCommand.class,
          ReproduceCommand.class,
          InspectCommand.class,
          PluginsCommand.class,
          CompletionCommand.class);

  /** Picocli would otherwise search for Groovy, and load the classes of dates and databases. */
  private static final Map<String, String> PARSING =
      Map.of("disable.closures", "true", "converters.excludes", "java.sql.*,java.time.*");

  /** The HDF5 library's jar has settings that would send the log to standard output. */
  private static final Map<String, String> LOGGING =
      Map.of(
          "logFile", "System.err",
          "defaultLogLevel", "warn",
          "log.io.jhdf", "off",
          "showThreadName", "false",
          "showLogName", "false",
          "warnLevelString", "warning:");

  /** As a shell reports a command that Ctrl-C ended. */
  private static final int INTERRUPTED = 130;

  private Main() {}

  /** Runs the command that the arguments name. */
  public static void main(String[] args) {
    // The start-up cache is recorded without this method, so a lambda here would take time to link.
    configureLibraries();
    if (args.length > 2) {
      Preload.start(args);
    }
    // Whatever a plugin or a library prints is no result.
    System.setOut(System.err);
    StandardOutput results = new StandardOutput();
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    int status = run(new PrintWriter(results, true, UTF_8), err, args);
    String fault = results.fault();
    // A reader that has seen enough, such as head, needs no message.
    if (fault != null && !fault.equals("Broken pipe")) {
      err.println("error: standard output cannot be written: " + fault);
    }
    System.exit(status == ExitCode.OK && fault != null ? ExitCode.SOFTWARE : status);
  }

  static void configureLibraries() {
    configure("org.slf4j.simpleLogger.", LOGGING);
    configure("picocli.", PARSING);
  }

  private static void configure(String library, Map<String, String> settings) {
    settings.forEach((key, value) -> System.getProperties().putIfAbsent(library + key, value));
  }

  /** Runs a command with these streams, and returns its exit code. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    CommandLine line = new CommandLine(new Main());
    commands(args).forEach(type -> line.addSubcommand(new CommandLine(type)));
    line.setOut(out)
        .setErr(err)
        .registerConverter(Path.class, Main::file)
        .setExecutionStrategy(Main::execute)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((fault, _) -> misuse(fault))
        .setExecutionExceptionHandler((thrown, command, _) -> failure(thrown, command));
    try {
      return line.execute(args.length == 0 ? new String[] {"--help"} : args);
    } catch (OutOfMemoryError _) {
      new Console(line)
          .note(
              "error: this needs more than the %d MB of heap; use a smaller --batch or model, or %s"
                  .formatted(
                      Runtime.getRuntime().maxMemory() >> 20, Advice.asFlags(Remedy.MORE_HEAP)));
      return ExitCode.USAGE;
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static int execute(ParseResult parsed) {
    Preload.finish();
    return new CommandLine.RunLast().execute(parsed);
  }

  /** The named command alone, since reading each one's options delays the start; else all. */
  private static List<Class<?>> commands(String[] args) {
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                type -> args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    return named.isEmpty() || named.contains(CompletionCommand.class) ? COMMANDS : named;
  }

  /** An empty name, which an unset variable leaves, would stand for the current folder. */
  private static Path file(String name) {
    if (name.isEmpty()) {
      throw new CommandLine.TypeConversionException("the file name is empty");
    }
    return Path.of(name);
  }

  private static int misuse(ParameterException fault) {
    CommandLine command = fault.getCommandLine();
    Console console = new Console(command);
    console.note("error: " + fault.getMessage());
    if (fault instanceof UnmatchedArgumentException unmatched
        && !UnmatchedArgumentException.printSuggestions(fault, command.getErr())
        && !unmatched.isUnknownOption()
        && command.getParent() != null) {
      console.note("Put a pattern of files in quotes, so that the shell leaves it alone.");
    }
    console.note("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return ExitCode.USAGE;
  }

  private static int failure(Exception thrown, CommandLine command) throws Exception {
    if (thrown instanceof CancellationException) {
      return INTERRUPTED;
    }
    if (!(thrown instanceof ArgandException fault)) {
      throw thrown;
    }
    new Console(command).note("error: " + fault.message(Advice::asFlags));
    return ExitCode.USAGE;
  }
}
