package dev.argand.nn;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Option.PerAxis;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a model takes.
 *
 * @param shape the channels, then up to three spatial axes; no batch axis
 * @param domain real or complex
 * @param periodic for each spatial axis, whether it wraps around
 */
public record InputSpec(Shape shape, Domain domain, List<Boolean> periodic) {
  private static final Option<PerAxis<Integer>> SHAPE = Option.count("shape").perAxis();
  private static final Option<Domain> TYPE = Option.choice("type", Domain.class);
  private static final Option<PerAxis<Boolean>> PERIODIC =
      Option.flag("periodic").orElse(false).perAxis();

  /** Checks the shape. */
  public InputSpec {
    if (shape.rank() < 1 || shape.rank() > 4 || shape.size() == 0) {
      throw new ArgandException(
          "the input's shape is the channels, then 0 to 3 spatial sizes, with no batch axis, not "
              + shape);
    }
    try {
      periodic = List.copyOf(new PerAxis<>(periodic).forRank(shape.rank() - 1));
    } catch (ArgandException fault) {
      throw fault.at("periodic");
    }
  }

  /** A real input with no periodic axis. */
  public static InputSpec real(int... shape) {
    return new InputSpec(Shape.of(shape), Domain.REAL, List.of(false));
  }

  /** A complex input with no periodic axis. */
  public static InputSpec complex(int... shape) {
    return new InputSpec(Shape.of(shape), Domain.COMPLEX, List.of(false));
  }

  /** This input with every spatial axis periodic. */
  public InputSpec wrapping() {
    return new InputSpec(shape, domain, Collections.nCopies(spatialRank(), true));
  }

  /** The number of channels. */
  public int channels() {
    return shape.get(0);
  }

  /** The number of spatial axes. */
  public int spatialRank() {
    return shape.rank() - 1;
  }

  static InputSpec from(Object data, Origin origin) {
    if (!(data instanceof Map<?, ?> map)) {
      throw PlainData.expected("{shape: [channels, ...], type: real or complex}", data);
    }
    Options options = Options.of(List.of(SHAPE, TYPE, PERIODIC), PlainData.ofMap(map), origin);
    return new InputSpec(
        Shape.of(options.get(SHAPE).values()), options.get(TYPE), options.get(PERIODIC).values());
  }

  Map<String, Object> toData() {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put(SHAPE.name(), shape.toList());
    data.put(TYPE.name(), domain);
    if (periodic.contains(true)) {
      data.put(PERIODIC.name(), periodic.contains(false) ? periodic : true);
    }
    return PlainData.ofMap(data);
  }
}
