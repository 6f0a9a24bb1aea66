package dev.argand.compiler;

import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive.Scan;
import dev.argand.core.graph.Primitive.ScanResult;
import dev.argand.core.graph.Primitive.ScanResult.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A scan of n steps as a scan over about √n chunks of it, and then one over the steps left. */
record ScanChunks(Scan scan, List<Node> inputs) {
  /** The values of the original scan's results, none of which is a total. */
  List<Node> values(List<ScanResult> results) {
    int length = (int) Math.ceil(Math.sqrt(scan.steps()));
    int count = scan.steps() / length;
    int left = scan.steps() - count * length;
    boolean isForward = scan.direction() == Scan.Direction.FORWARD;
    List<Node> stacked =
        results.stream()
            .filter(result -> result.kind() == Kind.STACKED)
            .map(ScanResult::value)
            .toList();

    List<Node> chunks =
        sequences(isForward ? 0 : left, count * length)
            .map(all -> all.reshape(all.shape().from(1).prepend(count, length)))
            .toList();
    Scan.Values whole =
        Node.scan(
            count,
            scan.direction(),
            inputs.subList(0, scan.carries().size()),
            chunks,
            (carries, slices) -> part(length, carries, slices, stacked));
    Scan.Values rest =
        left == 0
            ? whole
            : part(
                left,
                whole.carries(),
                sequences(isForward ? count * length : 0, left).toList(),
                stacked);

    List<Node> values = new ArrayList<>();
    for (ScanResult result : results) {
      if (result.kind() == Kind.LAST) {
        values.add(rest.carries().get(scan.carries().indexOf(result.value())));
      } else {
        int index = stacked.indexOf(result.value());
        Node first =
            whole.outputs().get(index).reshape(result.value().shape().prepend(count * length));
        List<Node> pieces = left == 0 ? List.of(first) : List.of(first, rest.outputs().get(index));
        values.add(Node.concat(0, isForward ? pieces : pieces.reversed()));
      }
    }
    return values;
  }

  private Stream<Node> sequences(int first, int count) {
    return inputs.stream()
        .skip(scan.carries().size())
        .limit(scan.slices().size())
        .map(sequence -> sequence.slice(0, first, first + count));
  }

  private Scan.Values part(
      int steps, List<Node> carries, List<Node> sequences, List<Node> stacked) {
    List<Node> invariants = inputs.subList(carries.size() + sequences.size(), inputs.size());
    Node loop =
        new Scan(
                steps,
                scan.direction(),
                scan.carries(),
                scan.slices(),
                scan.invariants(),
                scan.next())
            .on(Stream.of(carries, sequences, invariants).flatMap(List::stream).toList());
    return new Scan.Values(
        scan.carries().stream().map(carry -> Kind.LAST.of(loop, carry)).toList(),
        stacked.stream().map(value -> Kind.STACKED.of(loop, value)).toList());
  }
}
