package dev.argand.io.dataset;

import com.google.common.collect.Lists;
import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.train.data.Data;
import dev.argand.train.data.Examples;
import java.util.ArrayList;
import java.util.List;

/** Inputs with their targets, still on disk, with the samples or instants along the first axis. */
sealed interface Pair {
  Contents input();

  Contents target();

  /** Samples [n, channels, *space], each with a row of the target. */
  record Samples(Contents input, Contents target) implements Pair {
    public Samples {
      if (count(input) != count(target)) {
        throw unequal(count(input), count(target));
      }
    }

    static ArgandException unequal(long inputs, long targets) {
      return new ArgandException(
          "the input has %d samples, but the target has %d".formatted(inputs, targets));
    }

    /** Whether one tensor can hold the rows of both. */
    boolean isLike(Samples other) {
      return form(input).equals(form(other.input)) && form(target).equals(form(other.target));
    }

    private static List<Object> form(Contents data) {
      return List.of(
          data.values().shape().from(1), data.values().domain(), data.classes().isEmpty());
    }

    static Examples load(List<Samples> all) {
      return Examples.of(
          read(Lists.transform(all, Samples::input)), read(Lists.transform(all, Samples::target)));
    }

    private static Data read(List<Contents> all) {
      List<Tensor> tensors = all.stream().map(each -> each.values().read()).toList();
      Tensor joined = tensors.size() == 1 ? tensors.getFirst() : Tensor.concat(0, tensors);
      List<String> classes = all.getFirst().classes();
      if (all.stream().allMatch(each -> each.classes().equals(classes))) {
        return new Data(joined, classes);
      }
      // Each file numbers its classes in its own way.
      List<String> names = new ArrayList<>();
      for (int index = 0; index < all.size(); index++) {
        for (double label : tensors.get(index).toDoubles()) {
          names.add(all.get(index).classes().get((int) label));
        }
      }
      Data labels = Data.names(names);
      return new Data(labels.values().reshape(joined.shape()), labels.names());
    }
  }

  /** Two recordings [instants, channels], which need not be equally long. */
  record Signals(Contents input, Contents target) implements Pair {
    Examples load() {
      return Examples.of(byChannel(input), byChannel(target));
    }

    private static Data byChannel(Contents data) {
      return new Data(data.values().reversed().read(), data.classes());
    }
  }

  static int count(Contents data) {
    return data.values().shape().rank() == 0 ? 1 : data.values().shape().get(0);
  }

  static Contents rows(Contents data, long from, long to) {
    return data.with(data.values().slice(0, (int) from, (int) to));
  }

  /** One of so many equal pieces. */
  static Contents piece(Contents data, long number, long pieces) {
    return rows(data, count(data) * number / pieces, count(data) * (number + 1) / pieces);
  }

  default long bytes() {
    return input().values().bytes() + target().values().bytes();
  }

  /** Into how many pieces it is cut. Those of a very large file are larger, to keep them few. */
  default int pieces(long usualBytes) {
    long most = Math.clamp(bytes() >> 14, usualBytes, 16 * usualBytes);
    int rows = Math.min(count(input()), count(target()));
    return Math.clamp(Math.ceilDiv(bytes(), most), 1, Math.max(1, rows));
  }
}
