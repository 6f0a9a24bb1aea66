import org.jspecify.annotations.NullMarked;

/** The built-in activations. */
@NullMarked
module dev.argand.plugin.activations {
  requires dev.argand.core;

  provides dev.argand.core.plugin.Activation with
      dev.argand.plugin.activations.Analytic.Sigmoid,
      dev.argand.plugin.activations.Analytic.Tanh,
      dev.argand.plugin.activations.Analytic.Tan,
      dev.argand.plugin.activations.Analytic.Sin,
      dev.argand.plugin.activations.Analytic.Sinh,
      dev.argand.plugin.activations.Analytic.Arcsin,
      dev.argand.plugin.activations.Analytic.Arccos,
      dev.argand.plugin.activations.Analytic.Arctan,
      dev.argand.plugin.activations.Analytic.Arcsinh,
      dev.argand.plugin.activations.Analytic.Arctanh,
      dev.argand.plugin.activations.Fixed.RealRelu,
      dev.argand.plugin.activations.Fixed.AxisRelu,
      dev.argand.plugin.activations.Fixed.Zrelu,
      dev.argand.plugin.activations.Fixed.Softsign,
      dev.argand.plugin.activations.Fixed.Cardioid,
      dev.argand.plugin.activations.Fixed.PolarTanh,
      dev.argand.plugin.activations.Fixed.PolarLog,
      dev.argand.plugin.activations.Fixed.Squash,
      dev.argand.plugin.activations.ModRelu,
      dev.argand.plugin.activations.Polar,
      dev.argand.plugin.activations.RealOnly.Relu,
      dev.argand.plugin.activations.RealOnly.LeakyRelu,
      dev.argand.plugin.activations.RealOnly.Prelu,
      dev.argand.plugin.activations.RealOnly.Elu,
      dev.argand.plugin.activations.RealOnly.Gelu,
      dev.argand.plugin.activations.RealOnly.Silu,
      dev.argand.plugin.activations.RealOnly.Softplus,
      dev.argand.plugin.activations.SplitFunction,
      dev.argand.plugin.activations.SplitFunction.Relu,
      dev.argand.plugin.activations.SplitFunction.Sigmoid,
      dev.argand.plugin.activations.SplitFunction.Tanh,
      dev.argand.plugin.activations.TypedFormula,
      dev.argand.plugin.activations.Zlogz;
}
