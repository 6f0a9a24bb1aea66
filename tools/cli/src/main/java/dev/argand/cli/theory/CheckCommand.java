package dev.argand.cli.theory;

import com.google.common.collect.ImmutableMap;
import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.OutputOptions;
import dev.argand.cli.common.PluginOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.Trace.Summary;
import dev.argand.nn.TracedLayer;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import dev.argand.theory.ActivationVerdict;
import dev.argand.theory.DataLimits;
import dev.argand.theory.ModelVerdict;
import dev.argand.theory.RealVerdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Gives the verdict on an activation or on a model's family. */
@Command(name = "check", description = "Says what an activation or a model can approximate.")
@SuppressWarnings("NullAway.Init")
public final class CheckCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "MODEL", description = "A model file or a saved model.")
  private @Nullable Path model;

  @Option(names = "--activation", paramLabel = "NAME|FORMULA", description = Activations.HELP)
  private @Nullable String activation;

  @Option(names = "--real", description = "Judges the activation on real values.")
  private boolean real;

  @Option(
      names = "--plot",
      paramLabel = "FILE",
      description = "Draws the activation by domain colouring, as .png or .svg.")
  private @Nullable Path plot;

  @Option(
      names = "--range",
      paramLabel = "R",
      description = "How far the plot reaches from 0 (default: 4).")
  private double range = 4;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Mixin private LimitOptions data;
  @Mixin private OutputOptions output;
  @Mixin private PluginOptions plugins;

  CheckCommand() {}

  @Override
  public void run() {
    output.check("--plot", plot, List.of());
    if (plot == null && isGiven("--range")) {
      throw new ArgandException("--range needs --plot");
    }
    if (model == null && data.areGiven()) {
      throw new ArgandException("data go with a MODEL");
    }
    if (activation != null && model == null) {
      checkActivation(function(Activations.parse(activation)));
    } else if (model == null || activation != null) {
      throw new ArgandException("give either a MODEL or --activation");
    } else if (plot != null || real) {
      throw new ArgandException("--plot and --real go with --activation");
    } else if (SavedModels.isSavedModel(model)) {
      Network saved = SavedModels.load(model, plugins.registry());
      checkModel(saved.model(), data.measure(() -> saved));
    } else {
      Model read = ModelOptions.checked(ModelFiles.read(model), plugins.registry());
      checkModel(read, data.measure(() -> Network.of(read, plugins.registry())));
    }
  }

  /** On complex values, unless the activation exists on real ones alone. */
  private Activation.Resolved function(LayerSpec spec) {
    try {
      return plugins.registry().activation(spec, real ? Domain.REAL : Domain.COMPLEX);
    } catch (ArgandException fault) {
      try {
        Activation.Resolved function = plugins.registry().activation(spec, Domain.REAL);
        console()
            .note("This is the verdict on real values; on complex ones: " + fault.getMessage());
        return function;
      } catch (ArgandException _) {
        throw fault;
      }
    }
  }

  private void checkActivation(Activation.Resolved function) {
    if (plot != null) {
      DomainColouring.write(function, range, plot, output.policy()).ifPresent(console()::kept);
      console().note("Wrote " + plot);
    }
    ActivationVerdict verdict = ActivationVerdict.of(function);
    Map<String, Object> results = new LinkedHashMap<>();
    results.put("formula", function.initialFormula().toString());
    results.put("type", function.domain().toString());
    results.put("shallow", verdict.shallow().toString());
    results.put("deep", verdict.deep().toString());
    List<String> reasons = new ArrayList<>(verdict.reasons());
    if (function.domain() == Domain.REAL) {
      RealVerdict convolutional = RealVerdict.of(function.initialFormula());
      results.put("residual_cnn", convolutional.residual().toString());
      results.put("plain_cnn", convolutional.plain().toString());
      reasons.addAll(convolutional.reasons());
    }
    print(results, reasons);
  }

  private void checkModel(Model checked, Optional<DataLimits> limits) {
    Trace trace = Trace.of(checked, plugins.registry());
    ModelVerdict verdict = ModelVerdict.of(checked, plugins.registry(), trace);
    ModelVerdict.Scope scope = verdict.approximates();
    Summary summary = trace.summary();
    Map<String, Object> results = new LinkedHashMap<>();
    List<String> reasons = new ArrayList<>();
    if (json) {
      results.put("layers", summary.rows().stream().map(CheckCommand::fields).toList());
      results.put("parameters", trace.parameterCount());
      results.putAll(ScopeFields.forPrograms(verdict));
    } else {
      console().result(scope.summary());
      console().result("");
      summary.toString().lines().forEach(console()::result);
      console().result("");
      results.put("parameters", trace.parameterCount());
      results.putAll(ScopeFields.forPeople(verdict));
      reasons.addAll(scope.reasons());
    }
    if (json || verdict.isUniversalityNews()) {
      results.put("symmetry", verdict.symmetry().label());
      results.put("universal", verdict.universal().toString());
      verdict.remedy().ifPresent(remedy -> results.put("remedy", remedy.description()));
      reasons.addAll(verdict.reasons());
    }
    limits.filter(_ -> json).map(LimitOptions::fields).ifPresent(results::putAll);
    print(results, reasons.stream().distinct().toList());
    limits.filter(_ -> !json).ifPresent(found -> LimitOptions.print(found, console()));
  }

  private static Map<String, Object> fields(Summary.Row row) {
    TracedLayer layer = row.layer();
    return ImmutableMap.of(
        "key", layer.key(),
        "name", layer.name(),
        "type", layer.output().domain().toString(),
        "shape", layer.output().shape().toList(),
        "parameters", layer.parameterCount(),
        "receptive_field", row.receptiveField());
  }

  private void print(Map<String, Object> results, List<String> reasons) {
    if (json) {
      results.put("reasons", reasons);
      console().json(results);
    } else {
      console().results(results, false);
      console().result("");
      reasons.forEach(reason -> console().result("- " + reason));
    }
  }
}
