package dev.argand.cli.common;

import dev.argand.io.dataset.Layout;
import dev.argand.train.data.Dataset.Align;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a model's target is and how to read it. */
public final class TargetOptions {
  @Option(
      names = "--target",
      paramLabel = "Y",
      description =
          "As --input, by the name of its output if there are several; or 'annotations', for the labels in SigMF inputs.")
  private List<String> targets = new ArrayList<>();

  @Option(
      names = "--target-layout",
      paramLabel = "AXES",
      description = "The target's axes, where --layout does not fit it.")
  private @Nullable String layout;

  @Option(
      names = "--align",
      negatable = true,
      description = "Removes a target recording's offset in time and frequency, or leaves it.")
  private @Nullable Boolean align;

  /** For picocli. */
  public TargetOptions() {}

  /** The targets as given. */
  public List<String> given() {
    return targets;
  }

  /** A flag that was given on how to read them, if any. */
  public Optional<String> readingFlag() {
    return align != null
        ? Optional.of("--[no-]align")
        : Optional.ofNullable(layout).map(_ -> "--target-layout");
  }

  /** The target's axes, if they were named. */
  public Optional<Layout> layout() {
    return Optional.ofNullable(layout).map(Layout::new);
  }

  /** What is to be done about a target's offset. */
  public Align align() {
    return align == null ? Align.CHECK : align ? Align.CORRECT : Align.IGNORE;
  }
}
