package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Tensor;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The whole state of a run between two steps. A run resumed from it, with the same network,
 * settings, data and machine, ends with the same bits as one that never stopped.
 *
 * @param tensors real tensors by name, to be stored exactly
 */
public record Checkpoint(Map<String, Tensor> tensors) {
  private static final String REAL = "#re";
  private static final String IMAGINARY = "#im";

  /** Copies the map. */
  public Checkpoint {
    tensors = Collections.unmodifiableMap(new LinkedHashMap<>(tensors));
  }

  /** Complex tensors are kept as two real ones, which every file format holds in any precision. */
  static void put(Map<String, Tensor> all, String section, Map<String, Tensor> values) {
    values.forEach((name, value) -> {
      if (value.domain() == Domain.REAL) {
        all.put(section + name, value);
      } else {
        all.put(section + name + REAL, value.realPart());
        all.put(section + name + IMAGINARY, value.imaginaryPart());
      }
    });
  }

  Map<String, Tensor> section(String section) {
    Map<String, Tensor> values = new LinkedHashMap<>();
    tensors.forEach((key, value) -> {
      if (key.startsWith(section) && !key.endsWith(IMAGINARY)) {
        String stem = key.endsWith(REAL) ? key.substring(0, key.length() - REAL.length()) : key;
        values.put(
            stem.substring(section.length()),
            stem.equals(key) ? value : joined(value, get(stem + IMAGINARY)));
      }
    });
    return values;
  }

  Tensor get(String name) {
    Tensor value = tensors.get(name);
    if (value == null) {
      throw new ArgandException("the checkpoint lacks '" + name + "'");
    }
    return value;
  }

  private static Tensor joined(Tensor re, Tensor im) {
    Tensor.Builder value = Tensor.builder(re.shape(), Domain.COMPLEX, re.precision());
    value.write(0, re, 0, re.size());
    value.write(1, 0, im.size(), Plane.wrap(im.toDoubles()), 0, 1);
    return value.build();
  }
}
