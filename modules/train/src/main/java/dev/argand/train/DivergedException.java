package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.nn.Network;

/** The loss stopped being finite. The message has the step and the first layer at fault. */
public final class DivergedException extends ArgandException {
  private static final long serialVersionUID = 1L;

  private final long step;
  private final transient Network lastGood;

  DivergedException(long step, String cause, Network lastGood) {
    super("training stopped being finite at step " + step + ": " + cause);
    this.step = step;
    this.lastGood = lastGood;
  }

  /** The step, counted from 1, whose loss or gradient was not finite. */
  public long step() {
    return step;
  }

  /** The network with the last weights whose loss was finite, or with the first weights. */
  public Network lastGood() {
    return lastGood;
  }
}
