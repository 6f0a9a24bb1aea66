package dev.argand.cli.command;

import dev.argand.train.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Makes a flag of each key under {@code train}. */
final class TrainFlags implements IModelTransformer {
  TrainFlags() {}

  @Override
  public CommandSpec transform(CommandSpec command) {
    for (Settings.Key key : Settings.KEYS) {
      if (command.findOption(flag(key)) == null) {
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
    return command;
  }

  /** The keys whose flags were given, checked. */
  static Map<String, Object> given(CommandSpec command) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Settings.Key key : Settings.KEYS) {
      OptionSpec option = command.commandLine().getParseResult().matchedOption(flag(key));
      if (option != null) {
        values.put(key.name(), option.getValue());
      }
    }
    Settings.check(values);
    return values;
  }

  private static String flag(Settings.Key key) {
    return "--" + key.name();
  }
}
