package dev.argand.nn.stream;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.internal.Carries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A network traced on a stretch of a signal, in the user's units.
 *
 * @param stages the values that follow the signal in time, under names that hold for any stretch
 * @param recurrences the state of the recurrent layers before and after the stretch, by name
 */
public record Window(
    Node input, Node output, Map<String, Stage> stages, Map<String, Recurrence> recurrences) {
  /** With the recurrences that a trace has told {@code carries} of. */
  public static Window of(Node input, Node output, Map<String, Stage> stages, Carries carries) {
    Map<String, Recurrence> recurrences = new LinkedHashMap<>();
    for (Carries.Input state : carries.inputs()) {
      Node after = Objects.requireNonNull(carries.results().get(state.name()));
      recurrences.put(state.name(), new Recurrence(state.node(), after, state.field()));
    }
    return new Window(input, output, stages, recurrences);
  }

  /** Whether a value with this field can be computed as a signal arrives. */
  public static boolean streams(List<Reach> field) {
    return field.size() == 1 && field.getFirst().isBounded() && !field.getFirst().wraps();
  }

  /** Traces a network on stretches. */
  public interface Source {
    /** The stretch has {@code place.known()} instants. */
    Window trace(Carries.Streamed place);
  }

  /**
   * The input or a layer's output, with time as its last axis.
   *
   * @param field what each position reads of the signal
   * @param isEager whether each position is there just once, as soon as it is settled
   */
  public record Stage(Node value, Reach field, boolean isEager) {
    /** How many of its positions no later input can change, once there are this many inputs. */
    int settled(int instants) {
      return (int) Math.min(size(), Carries.settled(field, instants));
    }

    /** How many more positions it has for so many more instants, which are whole strides. */
    int advance(int instants) {
      return field.outputsIn(instants);
    }

    int size() {
      return value.shape().get(value.shape().rank() - 1);
    }

    Span span(int from, int to) {
      return Span.inTime(value, from, to);
    }
  }

  /**
   * One state of a recurrent layer.
   *
   * @param before an input of the graph
   * @param field what the layer's input reads of the signal
   */
  public record Recurrence(Node before, Node after, Reach field) {}
}
