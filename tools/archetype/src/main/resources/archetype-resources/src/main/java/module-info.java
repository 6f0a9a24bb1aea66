module ${package} {
  requires dev.argand.core;

  provides dev.argand.core.plugin.Activation with
      ${package}.Saturate;
}
