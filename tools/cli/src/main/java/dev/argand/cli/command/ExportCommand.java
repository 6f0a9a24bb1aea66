package dev.argand.cli.command;

import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.OutputOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.onnx.OnnxExport;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Writes a model as an ONNX file, and prints what that takes and gives. */
@Command(name = "export", description = "Writes a model as an ONNX file, for other runtimes.")
@SuppressWarnings("NullAway.Init")
public final class ExportCommand extends Subcommand {
  @Mixin private ModelOptions model;

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The .onnx file.")
  private Path out;

  @Option(
      names = "--streaming",
      description = "Exports one step of a stream, with its state as inputs and outputs.")
  private boolean streaming;

  @Option(
      names = "--block",
      paramLabel = "N",
      description = "With --streaming, fixes the length of a block (default: any).")
  private @Nullable Integer block;

  @Option(names = "--fixed-size", description = "Takes only the declared spatial sizes.")
  private boolean fixedSize;

  @Option(names = "--precision", paramLabel = "WIDTH", description = "single (default) or double.")
  private Precision precision = Precision.SINGLE;

  @Option(names = "--json", description = "Prints the results as JSON.")
  private boolean json;

  @Mixin private OutputOptions output;

  ExportCommand() {}

  @Override
  public void run() {
    if (!out.toString().toLowerCase(Locale.ROOT).endsWith(".onnx")) {
      throw new ArgandException("export writes ONNX, so --out must end in .onnx, unlike " + out);
    }
    if (block != null && !streaming) {
      throw new ArgandException("--block needs --streaming");
    }
    output.check("--out", out, model.files());
    OnnxExport export = OnnxExport.of(model.networkToRun(console())).withPrecision(precision);
    if (streaming) {
      export = block == null ? export.streaming() : export.streaming(block);
    }
    OnnxExport.Result result = (fixedSize ? export.withFixedSize() : export).translate();
    result.write(out, output.policy()).ifPresent(console()::kept);
    result.whyFixed().forEach(reason -> console().note("a spatial size is fixed: " + reason));
    Map<String, Object> facts = new LinkedHashMap<>();
    if (json) {
      facts.put("inputs", result.inputs());
      facts.put("outputs", result.outputs());
    } else {
      result.inputs().forEach((name, shape) -> facts.put("input " + name, shape.toString()));
      result.outputs().forEach((name, shape) -> facts.put("output " + name, shape.toString()));
    }
    facts.putAll(result.metadata());
    console().results(facts, json);
  }
}
