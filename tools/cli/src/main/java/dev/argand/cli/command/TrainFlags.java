package dev.argand.cli.command;

import dev.argand.core.ArgandException;
import dev.argand.nn.Network;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Makes a flag of each built-in key under {@code train}, and {@code --train} for plugins' keys. */
final class TrainFlags implements IModelTransformer {
  private static final String ANY_KEY = "--train";

  TrainFlags() {}

  @Override
  public CommandSpec transform(CommandSpec command) {
    for (Keys.Key key : Settings.KEYS) {
      if (!command.optionsMap().containsKey(flag(key))) {
        command.addOption(
            OptionSpec.builder(flag(key))
                .type(String.class)
                .paramLabel(key.isSwitch() ? "true|false" : "VALUE")
                .arity(key.isSwitch() ? "0..1" : "1")
                .fallbackValue("true")
                .description(key.help().replace("%", "%%"))
                .build());
      }
    }
    return command.addOption(
        OptionSpec.builder(ANY_KEY)
            .type(List.class)
            .auxiliaryTypes(String.class)
            .paramLabel("KEY=VALUE")
            .description("Any key under 'train', such as an option of a plugin's optimiser.")
            .build());
  }

  /** The keys whose flags were given. */
  static Map<String, Object> given(CommandSpec command) {
    ParseResult parsed = command.commandLine().getParseResult();
    Map<String, Object> values = new LinkedHashMap<>();
    for (Keys.Key key : Settings.KEYS) {
      OptionSpec option = parsed.matchedOption(flag(key));
      if (option != null) {
        values.put(key.name(), option.getValue());
      }
    }
    for (String pair : parsed.matchedOptionValue(ANY_KEY, List.<String>of())) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2) {
        throw new ArgandException(ANY_KEY + " takes KEY=VALUE, not '" + pair + "'");
      }
      if (values.put(parts[0], parts[1]) != null) {
        throw new ArgandException("'" + parts[0] + "' is given twice");
      }
    }
    return values;
  }

  /** Refuses flags that this network's optimiser, schedule and loss would ignore. */
  static void requireEffect(Map<String, Object> given, Network network) {
    List<String> idle =
        Settings.of(network).idleKeys().stream().filter(given::containsKey).toList();
    if (!idle.isEmpty()) {
      throw new ArgandException(
          "--%s would have no effect with this optimiser, schedule and loss; leave it out"
              .formatted(String.join(" and --", idle)));
    }
  }

  private static String flag(Keys.Key key) {
    return "--" + key.name();
  }
}
