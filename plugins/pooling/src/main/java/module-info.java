import org.jspecify.annotations.NullMarked;

/** The built-in pooling operators. */
@NullMarked
module dev.argand.plugin.pooling {
  requires dev.argand.core;

  provides dev.argand.core.plugin.Pooling with
      dev.argand.plugin.pooling.OrderStatistic.Median,
      dev.argand.plugin.pooling.OrderStatistic.TopK,
      dev.argand.plugin.pooling.L2Norm,
      dev.argand.plugin.pooling.MaxModulus,
      dev.argand.plugin.pooling.Reduction.Sum,
      dev.argand.plugin.pooling.Reduction.Mean,
      dev.argand.plugin.pooling.Reduction.Max,
      dev.argand.plugin.pooling.Reduction.Min,
      dev.argand.plugin.pooling.Reduction.LogSumExp,
      dev.argand.plugin.pooling.SoftmaxModulus;
}
