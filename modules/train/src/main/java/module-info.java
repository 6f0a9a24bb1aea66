import org.jspecify.annotations.NullMarked;

/** The trainer and the evaluator, with the built-in losses, optimisers and metrics. */
@NullMarked
module dev.argand.train {
  requires transitive dev.argand.data;
  requires transitive dev.argand.signal;
  requires dev.argand.compiler;
  requires com.google.common;

  exports dev.argand.train;
  exports dev.argand.train.optim;
  exports dev.argand.train.loop to
      dev.argand.cli,
      dev.argand.job;
  exports dev.argand.train.settings to
      dev.argand.cli,
      dev.argand.job,
      dev.argand.report;

  provides dev.argand.core.plugin.Loss with
      dev.argand.train.builtin.loss.SiSnrLoss,
      dev.argand.train.builtin.loss.H1Loss,
      dev.argand.train.builtin.loss.SpectralLoss,
      dev.argand.train.builtin.loss.MeanSquaredError,
      dev.argand.train.builtin.loss.MeanAbsoluteError,
      dev.argand.train.builtin.loss.Huber,
      dev.argand.train.builtin.loss.NormalizedSquaredError,
      dev.argand.train.builtin.loss.RelativeL2Loss,
      dev.argand.train.builtin.loss.CrossEntropy,
      dev.argand.train.builtin.loss.BinaryCrossEntropy;
  provides dev.argand.core.plugin.Optimizer with
      dev.argand.train.builtin.optimizer.Sgd,
      dev.argand.train.builtin.optimizer.Sgd.WithMomentum,
      dev.argand.train.builtin.optimizer.Adam,
      dev.argand.train.builtin.optimizer.Adam.Decoupled,
      dev.argand.train.builtin.optimizer.Adam.PhaseInvariant,
      dev.argand.train.builtin.optimizer.LbfgsOptimizer,
      dev.argand.train.builtin.optimizer.LevenbergMarquardtOptimizer;
  provides dev.argand.core.plugin.Metric with
      dev.argand.train.builtin.metric.NmseDb,
      dev.argand.train.builtin.metric.RelativeL2,
      dev.argand.train.builtin.metric.Accuracy,
      dev.argand.train.builtin.metric.SiSnrDb,
      dev.argand.train.builtin.metric.ErrorRate.OfBits,
      dev.argand.train.builtin.metric.ErrorRate.OfBlocks;
}
