package dev.argand.theory.probe;

import java.util.List;

/** Something that the data need and a model cannot give. */
public sealed interface Need {
  /**
   * Inputs outside the model's window.
   *
   * @param window the smallest window found that holds those that matter
   */
  record Memory(Window window) implements Need {}

  /**
   * Products of inputs that are too far apart.
   *
   * @param span by axis, the smallest span found that holds those that matter
   */
  record Interaction(List<Integer> span) implements Need {}

  /** A part that answers a turn of the input's phase in another way than the model does. */
  enum Asymmetry implements Need {
    /** A constant. */
    OFFSET,
    /** A linear function of the conjugate. */
    IMAGE,
    /** Any other. */
    OTHER
  }

  /** The needs that have no details. */
  enum Plain implements Need {
    /** Anything but an affine function. */
    NONLINEARITY,
    /** A different function at different positions. */
    POSITION
  }

  /**
   * A need with its figures, as shares of the target's power.
   *
   * @param missing the power of the part that the model cannot give
   * @param floor that, and the noise
   * @param remedied the error of a probe for which the need is met
   */
  record Measured(Need need, double missing, double floor, double remedied) {}
}
