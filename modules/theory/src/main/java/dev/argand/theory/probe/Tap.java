package dev.argand.theory.probe;

import dev.argand.core.Complex;
import dev.argand.theory.probe.Rows.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A linear function of the data around a row: one value, or a filter of several. */
@SuppressWarnings("EnumOrdinal") // Forms index an array on a hot path; nothing is stored.
final class Tap {
  /** A form of a tap. It keeps its values for the latest batch, since many terms share them. */
  final class Factor {
    final Form form;
    private @Nullable Column values;
    private @Nullable Batch latest;

    private Factor(Form form) {
      this.form = form;
    }

    Tap tap() {
      return Tap.this;
    }

    int id() {
      return id * factors.length + form.ordinal();
    }

    Column on(Batch batch) {
      if (values == null) {
        values = new Column(Rows.BLOCK);
      }
      if (latest != batch) {
        latest = batch;
        if (form == Form.VALUE) {
          read(batch, values);
        } else {
          apply(as(Form.VALUE).on(batch), values, batch.centres.length);
        }
      }
      return values;
    }

    private void apply(Column value, Column into, int count) {
      if (form.isEnvelope()) {
        for (int row = 0; row < count; row++) {
          into.re[row] = form.of(value.power(row));
        }
        return;
      }
      for (int row = 0; row < count; row++) {
        into.re[row] = value.re[row];
        into.im[row] = -value.im[row];
      }
    }
  }

  /** The channel and the offset of a single value; for a filter, those of its first. */
  final int channel;

  final int[] offset;

  /** The single values that it reads, the most telling first. */
  final List<Tap> parts;

  /** A filter's weight for each part; none for a single value. */
  final List<Complex> weights;

  private final int id;
  private final Column source;
  private final int step;
  private final @Nullable Factor[] factors = new Factor[Form.ENVELOPES.size() + 2];

  Tap(int id, Rows rows, int channel, int[] offset) {
    this.id = id;
    this.channel = channel;
    this.offset = offset;
    this.parts = List.of(this);
    this.weights = List.of();
    this.source = rows.channels.get(channel);
    int flat = 0;
    for (int axis = 0; axis < offset.length; axis++) {
      flat += offset[axis] * rows.geometry.steps().get(axis);
    }
    this.step = flat;
  }

  Tap(int id, List<Tap> parts, List<Complex> weights) {
    this.id = id;
    this.channel = parts.getFirst().channel;
    this.offset = parts.getFirst().offset;
    this.parts = parts;
    this.weights = weights;
    this.source = parts.getFirst().source;
    this.step = parts.getFirst().step;
  }

  Factor as(Form form) {
    Factor factor = factors[form.ordinal()];
    if (factor == null) {
      factor = new Factor(form);
      factors[form.ordinal()] = factor;
    }
    return factor;
  }

  /** The term that is just its value. */
  Term term() {
    return Term.of(as(Form.VALUE));
  }

  boolean isIn(Window window) {
    for (Tap part : parts) {
      if (!window.has(part.offset)) {
        return false;
      }
    }
    return true;
  }

  /** Writes its values, without keeping them. */
  void read(Batch batch, Column into) {
    int[] centres = batch.centres;
    if (weights.isEmpty()) {
      for (int row = 0; row < centres.length; row++) {
        into.re[row] = source.re[centres[row] + step];
        into.im[row] = source.im[centres[row] + step];
      }
      return;
    }
    into.fill(0);
    for (int at = 0; at < parts.size(); at++) {
      Complex weight = weights.get(at);
      into.add(weight.re(), weight.im(), parts.get(at).as(Form.VALUE).on(batch), centres.length);
    }
  }
}
