package dev.argand.theory.probe;

/** Bounds on the work of the probes. None depends on the heap or on the amount of data. */
public enum Effort {
  /** For a remark at the start of training. */
  QUICK(2_000, 512, 40, 160, 24, 2),
  /** For a check that was asked for. */
  THOROUGH(20_000, 3_072, 600, 2_600, 80, 6);

  /** The positions that are drawn from the data. */
  final int rows;

  /** Those of them on which candidate terms are tried. */
  final int screenedRows;

  /** How far from a position the probes look. */
  final int radius;

  /** The most inputs, of any channel, that lie within that distance. */
  final int taps;

  /** The terms that join a probe in one round of the search. */
  final int termsPerRound;

  final int rounds;

  Effort(int rows, int screenedRows, int radius, int taps, int termsPerRound, int rounds) {
    this.rows = rows;
    this.screenedRows = screenedRows;
    this.radius = radius;
    this.taps = taps;
    this.termsPerRound = termsPerRound;
    this.rounds = rounds;
  }
}
