package dev.argand.onnx;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.SignalStream;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.stream.BlockGraphs;
import dev.argand.nn.stream.SelfStarting;
import dev.argand.onnx.sizes.Lengths;
import dev.argand.onnx.sizes.Signature;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** One block of a stream, with the state before it as inputs and the state after it as outputs. */
final class StreamStep implements Subject {
  private final Network network;
  private final int stride;
  private final int block;
  private final int delay;

  /** Without a block's length, the one that the model declares stands for all. */
  StreamStep(Network network, OptionalInt block) {
    BlockGraphs graphs = SignalStream.graphs(network);
    this.network = network;
    this.stride = graphs.reach().period();
    this.block = block.orElse(graphs.reach().wholeStrides(network.trace().input().shape().get(1)));
    this.delay = step(this.block).delay();
  }

  @Override
  public Map<String, Integer> lengths() {
    return Map.of("length", block);
  }

  @Override
  public int longest() {
    return Lengths.LONGEST;
  }

  @Override
  public Map<String, String> facts() {
    return Map.of("delay", Integer.toString(delay));
  }

  private SelfStarting step(int length) {
    if (length <= 0 || length % stride != 0) {
      throw new ArgandException(
          "a block's length must be a positive multiple of the model's stride, %d, not %d"
              .formatted(stride, length));
    }
    return SelfStarting.of(SignalStream.graphs(network), length);
  }

  @Override
  public Signature at(List<Integer> lengths) {
    SelfStarting step = step(lengths.getFirst());
    Map<String, Node> inputs = new LinkedHashMap<>();
    for (Bundle.Slot slot : network.inputBundle().slots()) {
      inputs.put(
          slot.name(),
          Node.input(
              slot.name(),
              slot.isSpatial() ? slot.shape().with(1, lengths.getFirst()) : slot.shape(),
              slot.domain()));
    }
    Map<Node, Node> block = Map.of(step.block(), network.inputBundle().pack(inputs));
    for (int index = 0; index < step.state().size(); index++) {
      if (inputs.put("state_" + index, step.state().get(index)) != null) {
        throw new ArgandException("the input 'state_" + index + "' has the name of a state");
      }
    }
    List<Node> start = new ArrayList<>();
    if (!step.isStartless()) {
      start.add(step.started());
      start.addAll(named(Node.substitute(step.starting(), block)).values());
    }
    return new Signature(inputs, named(Node.substitute(step.running(), block)), start);
  }

  /** From the packed outputs and the next state. */
  private Map<String, Node> named(List<Node> results) {
    Map<String, Node> outputs =
        new LinkedHashMap<>(network.outputBundle().unpack(results.getFirst()));
    for (int index = 1; index < results.size(); index++) {
      if (outputs.put("next_state_" + (index - 1), results.get(index)) != null) {
        throw new ArgandException(
            "the output 'next_state_" + (index - 1) + "' has the name of a state");
      }
    }
    return outputs;
  }
}
