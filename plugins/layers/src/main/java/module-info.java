import org.jspecify.annotations.NullMarked;

/** The built-in layers. */
@NullMarked
module dev.argand.plugin.layers {
  requires dev.argand.core;

  provides dev.argand.core.plugin.Layer with
      dev.argand.plugin.layers.container.Flow,
      dev.argand.plugin.layers.container.Parallel,
      dev.argand.plugin.layers.container.Repeat,
      dev.argand.plugin.layers.container.Residual,
      dev.argand.plugin.layers.container.Sequence,
      dev.argand.plugin.layers.named.Compute,
      dev.argand.plugin.layers.named.Concat,
      dev.argand.plugin.layers.named.Reuse,
      dev.argand.plugin.layers.conversion.Flatten,
      dev.argand.plugin.layers.conversion.Part.Modulus,
      dev.argand.plugin.layers.conversion.Part.Real,
      dev.argand.plugin.layers.conversion.Part.Imag,
      dev.argand.plugin.layers.conversion.Part.Arg,
      dev.argand.plugin.layers.conversion.Softmax,
      dev.argand.plugin.layers.conversion.ToComplex,
      dev.argand.plugin.layers.conversion.ToReal,
      dev.argand.plugin.layers.linear.Conv,
      dev.argand.plugin.layers.linear.ConvTranspose,
      dev.argand.plugin.layers.linear.Dense,
      dev.argand.plugin.layers.linear.Fcnn,
      dev.argand.plugin.layers.sampling.Polyphase,
      dev.argand.plugin.layers.sampling.PolyphaseDown,
      dev.argand.plugin.layers.sampling.Pool,
      dev.argand.plugin.layers.sampling.Upsample,
      dev.argand.plugin.layers.attention.Attention,
      dev.argand.plugin.layers.attention.Transformer,
      dev.argand.plugin.layers.dropout.Dropout.ByElement,
      dev.argand.plugin.layers.dropout.Dropout.ByChannel,
      dev.argand.plugin.layers.fourier.Fft.Forward,
      dev.argand.plugin.layers.fourier.Fft.Inverse,
      dev.argand.plugin.layers.fourier.SpectralConv,
      dev.argand.plugin.layers.fourier.SpectralPool,
      dev.argand.plugin.layers.normalization.BatchNorm,
      dev.argand.plugin.layers.normalization.GroupNorm,
      dev.argand.plugin.layers.normalization.LayerNorm,
      dev.argand.plugin.layers.normalization.RmsNorm,
      dev.argand.plugin.layers.recurrent.Gru,
      dev.argand.plugin.layers.recurrent.Lstm,
      dev.argand.plugin.layers.selection.ChannelSum,
      dev.argand.plugin.layers.selection.Crop,
      dev.argand.plugin.layers.selection.Select;
}
