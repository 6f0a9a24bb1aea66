package dev.argand.core.plugin;

/**
 * A plugin with checked options.
 *
 * @param <P> the kind of plugin
 * @param plugin the plugin
 * @param options its options
 */
public record Configured<P extends Plugin>(P plugin, Options options) {}
