package dev.argand.onnx.lower;

import dev.argand.onnx.sizes.Size;
import java.util.ArrayList;
import java.util.List;

/**
 * An array in the ONNX graph: a real value, or one part of a complex one.
 *
 * @param sizes of all its axes, with the batch first if it has one
 */
record Plane(String name, List<Size> sizes) {
  int rank() {
    return sizes.size();
  }

  Size size(int axis) {
    return sizes.get(axis);
  }

  /** Another array of the same sizes. */
  Plane like(String other) {
    return new Plane(other, sizes);
  }

  /** Another array, whose size differs along one axis. */
  Plane like(String other, int axis, Size size) {
    List<Size> changed = new ArrayList<>(sizes);
    changed.set(axis, size);
    return new Plane(other, changed);
  }

  static List<String> names(List<Plane> planes) {
    return planes.stream().map(Plane::name).toList();
  }
}
