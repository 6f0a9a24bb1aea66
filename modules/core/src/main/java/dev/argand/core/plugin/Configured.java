package dev.argand.core.plugin;

/**
 * A plugin with checked options.
 *
 * @param <P> the kind of plugin
 * @param plugin the plugin
 * @param options its options
 */
public record Configured<P extends Plugin>(P plugin, Options options) {
  /** Whether the plugin is a layer or an activation that declares this trait. */
  public boolean is(Layer.Trait trait) {
    return switch (plugin) {
      case Layer layer -> layer.traits().contains(trait);
      case Activation activation -> activation.traits().contains(trait);
      default -> false;
    };
  }
}
