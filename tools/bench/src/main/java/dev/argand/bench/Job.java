package dev.argand.bench;

import dev.argand.compiler.Gradients;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A graph in which one kernel dominates.
 *
 * @param operations the real operations in one run by the textbook method, so a kernel that saves
 *     multiplications can pass the peak
 */
record Job(String title, Graph graph, int batch, double operations) {
  /** A kernel is applied this often in a row, so that copying samples in and out counts little. */
  private static final int CHAIN = 8;

  private static final Convolution.Axis PADDED = new Convolution.Axis(1, 1, 1, 1, false);
  private static final Convolution GEOMETRY = new Convolution(List.of(PADDED, PADDED), 1);
  private static final int SIDE = 32;
  private static final int IMAGES = 16;

  static Job matrix(Domain domain, int size) {
    int batch = 256;
    Node weights = Node.variable("w", Shape.of(size, size), domain);
    return chained(
        "%s matrix, %d x %d, batch %d".formatted(domain, size, size, batch),
        Node.input("x", Shape.of(size), domain),
        x -> Node.contract("oi,i->o", weights, x),
        batch,
        operationsWith(weights));
  }

  static Job convolution(Domain domain, int channels) {
    Node weights = taps(domain, channels);
    return chained(
        convolutionTitle(weights, "forward"),
        image("x", weights),
        x -> x.convolve(weights, GEOMETRY),
        IMAGES,
        operationsWith(weights) * SIDE * SIDE);
  }

  /** Not chained, since its result has no samples: copying both images in is part of the time. */
  static Job weightGradient(Domain domain, int channels) {
    Node weights = taps(domain, channels);
    Node x = image("x", weights);
    Node cotangent = image("g", weights);
    return new Job(
        convolutionTitle(weights, "weight gradient"),
        new Graph(
            List.of(x, cotangent),
            Gradients.pullback(x.convolve(weights, GEOMETRY), cotangent, List.of(weights))),
        IMAGES,
        operationsWith(weights) * SIDE * SIDE * IMAGES);
  }

  /** Seven operations an entry, of which a root and two divisions cost far more than an FMA. */
  static Job softsign() {
    Node input = Node.input("x", Shape.of(256), Domain.COMPLEX);
    return chained(
        "complex z / (1 + abs(z)), fused",
        input,
        x -> x.map("z / (1 + abs(z))"),
        256,
        7.0 * input.shape().size());
  }

  private static Job chained(
      String title, Node input, UnaryOperator<Node> kernel, int batch, double perSample) {
    Node output = input;
    for (int link = 0; link < CHAIN; link++) {
      output = kernel.apply(output);
    }
    return new Job(
        title, new Graph(List.of(input), List.of(output)), batch, perSample * batch * CHAIN);
  }

  /** One multiply-add for each weight. */
  private static double operationsWith(Node weights) {
    return (weights.domain() == Domain.REAL ? 2.0 : 8.0) * weights.shape().size();
  }

  private static Node taps(Domain domain, int channels) {
    return Node.variable("w", Shape.of(channels, channels, 3, 3), domain);
  }

  private static Node image(String name, Node weights) {
    return Node.input(name, Shape.of(weights.shape().get(0), SIDE, SIDE), weights.domain());
  }

  private static String convolutionTitle(Node weights, String pass) {
    return "%s 3 x 3 convolution, %d channels, %s"
        .formatted(weights.domain(), weights.shape().get(0), pass);
  }
}
