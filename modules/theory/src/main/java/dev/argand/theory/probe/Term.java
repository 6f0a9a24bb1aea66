package dev.argand.theory.probe;

import com.google.common.collect.ObjectArrays;
import dev.argand.theory.probe.Rows.Batch;
import dev.argand.theory.probe.Tap.Factor;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A product of factors, such as x[n − 1] · |x[n]|²; with none, the constant 1. */
final class Term {
  static final Term CONSTANT = of();

  private final Factor[] factors;
  private final int hash;

  private Term(Factor[] factors) {
    this.factors = factors;
    int sum = 0;
    for (Factor factor : factors) {
      sum = 65_599 * sum + factor.id();
    }
    this.hash = sum;
  }

  static Term of(Factor... factors) {
    Factor[] sorted = factors.clone();
    Arrays.sort(sorted, (a, b) -> a.id() - b.id());
    return new Term(sorted);
  }

  static Term of(List<Factor> factors) {
    return of(factors.toArray(new Factor[0]));
  }

  List<Factor> factors() {
    return List.of(factors);
  }

  Term times(Factor factor) {
    return of(ObjectArrays.concat(factors, factor));
  }

  Term with(int index, Factor factor) {
    Factor[] changed = factors.clone();
    changed[index] = factor;
    return of(changed);
  }

  Set<Tap> taps() {
    Set<Tap> taps = new LinkedHashSet<>();
    for (Factor factor : factors) {
      taps.add(factor.tap());
    }
    return taps;
  }

  /** By what multiple of a turn of the input's phase it turns. */
  int turns() {
    int turns = 0;
    for (Factor factor : factors) {
      turns += factor.form == Form.VALUE ? 1 : factor.form == Form.CONJUGATE ? -1 : 0;
    }
    return turns;
  }

  /** Whether it is affine in the real and imaginary parts. */
  boolean isLinear() {
    return factors.length == 0 || (factors.length == 1 && !factors[0].form.isEnvelope());
  }

  boolean isIn(Window window) {
    for (Factor factor : factors) {
      if (!factor.tap().isIn(window)) {
        return false;
      }
    }
    return true;
  }

  /** The offsets between the first and the last that it reads along an axis; 0 for the constant. */
  Window.Axis extent(int axis) {
    int first = factors.length == 0 ? 0 : Integer.MAX_VALUE;
    int last = -first;
    for (Factor factor : factors) {
      for (Tap part : factor.tap().parts) {
        first = Math.min(first, part.offset[axis]);
        last = Math.max(last, part.offset[axis]);
      }
    }
    return Window.Axis.of(first, last);
  }

  /** Its values, in {@code scratch} unless a factor already has them. */
  Column on(Batch batch, Column scratch) {
    if (factors.length == 0) {
      scratch.fill(1);
      return scratch;
    }
    Column product = factors[0].on(batch);
    for (int at = 1; at < factors.length; at++) {
      scratch.setProduct(product, factors[at].on(batch), batch.centres.length);
      product = scratch;
    }
    return product;
  }

  /** As {@link #on}, but a lone value is not kept: a search tries thousands of those once. */
  Column once(Batch batch, Column scratch) {
    if (factors.length == 1 && factors[0].form == Form.VALUE) {
      factors[0].tap().read(batch, scratch);
      return scratch;
    }
    return on(batch, scratch);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Term term && Arrays.equals(factors, term.factors);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
