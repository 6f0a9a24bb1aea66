package dev.argand.onnx;

import dev.argand.onnx.sizes.Signature;
import java.util.List;
import java.util.Map;

/** What is exported: a whole prediction, or a step of a stream. */
sealed interface Subject permits WholePrediction, StreamStep {
  /** The spatial sizes of the inputs by name, in order, as they are declared. */
  Map<String, Integer> lengths();

  /** The longest length that may be free. */
  int longest();

  /** The graph at some lengths, which the model may refuse. */
  Signature at(List<Integer> lengths);

  /** What a user of the file must know beside its inputs and outputs. */
  Map<String, String> facts();
}
