package dev.argand.core.plugin;

import java.util.List;

/** Holds a plugin's name, summary and options, so that a subclass writes only its mathematics. */
public abstract class AbstractPlugin implements Plugin {
  private final String name;
  private final String summary;
  private final List<Option<?>> options;

  /** Takes what {@link #name}, {@link #summary} and {@link #options} return. */
  protected AbstractPlugin(String name, String summary, Option<?>... options) {
    this.name = name;
    this.summary = summary;
    this.options = List.of(options);
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String summary() {
    return summary;
  }

  @Override
  public final List<Option<?>> options() {
    return options;
  }
}
