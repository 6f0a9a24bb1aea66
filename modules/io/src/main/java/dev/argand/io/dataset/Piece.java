package dev.argand.io.dataset;

import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.train.data.Data;
import dev.argand.train.data.Examples;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Inputs with their targets, not yet read, and with samples or instants along the first axis. */
record Piece(Contents input, Contents target) {
  static int count(Contents data) {
    return data.values().shape().rank() == 0 ? 1 : data.values().shape().get(0);
  }

  int count() {
    return count(input);
  }

  long bytes() {
    return input.values().bytes() + target.values().bytes();
  }

  Piece slice(int from, int to) {
    return new Piece(
        input.with(input.values().slice(0, from, to)),
        target.with(target.values().slice(0, from, to)));
  }

  /** Reads pieces into memory, one after another. */
  static Examples load(List<Piece> pieces) {
    return Examples.of(
        read(pieces.stream().map(Piece::input).toList()),
        read(pieces.stream().map(Piece::target).toList()));
  }

  static Data read(List<Contents> all) {
    List<Tensor> tensors = all.stream().map(each -> each.values().read()).toList();
    Contents first = all.getFirst();
    if (all.size() > 1 && !first.classes().isEmpty()) {
      // Each file numbers its classes in its own way.
      List<String> names = new ArrayList<>();
      for (int index = 0; index < all.size(); index++) {
        List<String> classes = all.get(index).classes();
        Arrays.stream(tensors.get(index).toDoubles())
            .forEach(at -> names.add(classes.get((int) at)));
      }
      return Data.names(names);
    }
    return new Data(
        tensors.size() == 1 ? tensors.getFirst() : Tensor.concat(0, tensors),
        first.kind() == Kind.ARRAY ? Data.Form.ARRAY : Data.Form.TABLE,
        first.classes());
  }
}
