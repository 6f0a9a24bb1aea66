package dev.argand.train.builtin.loss;

/** The mean of |error|. */
public final class MeanAbsoluteError extends EntryLoss {
  public MeanAbsoluteError() {
    super("l1", "The mean of the errors' moduli");
  }

  @Override
  public Terms terms(Sample sample) {
    return sample.meanOfEntries(sample.error().map("abs(z)"));
  }
}
