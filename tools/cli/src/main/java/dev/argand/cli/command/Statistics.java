package dev.argand.cli.command;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What {@code inspect} says of one array, from one pass over it. */
final class Statistics {
  private static final int FIRST = 6;
  private static final int BLOCK_BYTES = 1 << 20;

  private final Contents contents;
  private final List<Object> first = new ArrayList<>();
  private final DoubleSummaryStatistics sizes = new DoubleSummaryStatistics();
  private final Map<String, Long> classes = new TreeMap<>();
  private double energy;
  private long nonFinite;

  private Statistics(Contents contents) {
    this.contents = contents;
  }

  static Map<String, Object> of(Contents contents) {
    Statistics statistics = new Statistics(contents);
    contents.values().forEachBlock(BLOCK_BYTES, statistics::add);
    return statistics.facts();
  }

  private void add(DataArray block) {
    Tensor values = block.read();
    boolean real = values.domain() == Domain.REAL;
    for (int index = 0; index < values.size(); index++) {
      double re = values.re(index);
      double im = values.im(index);
      if (!contents.classes().isEmpty()) {
        classes.merge(contents.classes().get((int) re), 1L, Long::sum);
      } else if (Double.isFinite(re) && Double.isFinite(im)) {
        sizes.accept(real ? re : Math.hypot(re, im));
        energy += re * re + im * im;
      } else {
        nonFinite++;
      }
      if (first.size() < FIRST && contents.classes().isEmpty()) {
        first.add(real ? exact(re) : List.of(exact(re), exact(im)));
      }
    }
  }

  private Number exact(double value) {
    return contents.values().precision() == Precision.SINGLE
        ? (Number) (float) value
        : (Number) value;
  }

  private Map<String, Object> facts() {
    Map<String, Object> facts = new LinkedHashMap<>();
    DataArray values = contents.values();
    facts.put("kind", contents.kind().name().toLowerCase(Locale.ROOT));
    facts.put("type", contents.classes().isEmpty() ? values.domain().toString() : "names");
    facts.put("shape", values.shape().toList());
    facts.put("columns", contents.columns());
    contents.sampleRate().ifPresent(rate -> facts.put("sample_rate", rate));
    contents.annotations().forEach(stretch -> classes.merge(stretch.label(), 1L, Long::sum));
    facts.put(contents.annotations().isEmpty() ? "classes" : "annotations", classes);
    facts.put("first", first);
    if (sizes.getCount() > 0) {
      String of = values.domain() == Domain.REAL ? "" : "_modulus";
      facts.put("min" + of, sizes.getMin());
      facts.put("max" + of, sizes.getMax());
      facts.put("rms", Math.sqrt(energy / (double) sizes.getCount()));
    }
    if (nonFinite > 0) {
      facts.put("non_finite", nonFinite);
    }
    return facts;
  }
}
