package dev.argand.theory.construct;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.theory.algebra.Numbers;

/** z ↦ weight · z + bias. */
record Affine(Tensor weight, Tensor bias) {
  int rows() {
    return weight.shape().get(0);
  }

  int columns() {
    return weight.shape().get(1);
  }

  /** An entry, and 0 outside the matrix. */
  private Complex at(int row, int column) {
    return row >= 0 && row < rows() && column >= 0 && column < columns()
        ? weight.get(row * columns() + column)
        : Numbers.ZERO;
  }

  private Complex offset(int row) {
    return row >= 0 && row < rows() ? bias.get(row) : Numbers.ZERO;
  }

  Affine then(Affine next) {
    return new Affine(
        Tensor.generateComplex(
            Shape.of(next.rows(), columns()),
            index -> next.apply(index / columns(), weight, index % columns(), columns())),
        Tensor.generateComplex(
            Shape.of(next.rows()), row -> next.apply(row, bias, 0, 1).plus(next.offset(row))));
  }

  private Complex apply(int row, Tensor vector, int first, int stride) {
    Complex sum = Numbers.ZERO;
    for (int column = 0; column < columns(); column++) {
      sum = sum.plus(at(row, column).times(vector.get(first + column * stride)));
    }
    return sum;
  }

  /** Both maps side by side, reading the same input or their own, and adding or joining outputs. */
  Affine beside(Affine other, boolean sameInput, boolean addOutputs) {
    int down = addOutputs ? 0 : rows();
    int across = sameInput ? 0 : columns();
    int width = across + other.columns();
    return new Affine(
        Tensor.generateComplex(
            Shape.of(down + other.rows(), width),
            index ->
                at(index / width, index % width)
                    .plus(other.at(index / width - down, index % width - across))),
        Tensor.generateComplex(
            Shape.of(down + other.rows()), row -> offset(row).plus(other.offset(row - down))));
  }
}
