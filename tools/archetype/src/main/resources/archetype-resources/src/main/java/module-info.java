module ${package} {
  requires transitive dev.argand.core;

  exports ${package};

  provides dev.argand.core.plugin.Activation with
      ${package}.Saturate;
}
