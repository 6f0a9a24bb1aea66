package dev.argand.cli.theory;

import java.util.List;

/**
 * One family's errors on one target, as it grows.
 *
 * @param floor the error below which it cannot go; 0 for a universal family
 * @param proven whether that floor has a proof
 */
record Series(
    String family, List<Integer> sizes, List<Double> errors, double floor, boolean proven) {
  /** Families on one target. */
  record Panel(String target, String size, String error, List<Series> series) {}
}
