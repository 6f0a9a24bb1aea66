package dev.argand.train.builtin.loss;

import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Option;

/** A loss that compares each entry alone, so the terms of a signal's pieces add up. */
abstract class EntryLoss extends AbstractPlugin implements Loss {
  EntryLoss(String name, String summary, Option<?>... options) {
    super(name, summary, options);
  }

  @Override
  public final boolean addsOverPositions() {
    return true;
  }
}
