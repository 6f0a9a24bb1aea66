package dev.argand.compiler;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import dev.argand.compiler.rewrite.Additions;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.graph.Primitive.Scan;
import dev.argand.core.graph.Primitive.ScanResult;
import dev.argand.core.graph.Primitive.ScanResult.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The gradient of a scan, which is a scan the other way.
 *
 * <p>The body is differentiated once. The backward scan carries the gradients at the carries, and
 * reads, as sequences, what the forward scan stored: its carries, and the results of products and
 * sums. Formulas and inner scans are computed again from those.
 *
 * <p>A weight's gradient is a sum over the steps. Where its terms are outer products, the loop only
 * stores their factors, and one large product follows it. Other terms are added up within the loop.
 *
 * <p>If that would store too much, the scan is first cut into about √n chunks, as a scan of scans.
 * Only the carries between the chunks are then stored, and each chunk runs again in its turn.
 */
final class ScanGradient {
  /** The samples of a tile run a loop side by side, so it gets a part of one sample's allowance. */
  private static final int SHARE_OF_ALLOWANCE = 4;

  /** Chunks would save nothing. */
  private static final int FEW_STEPS = 8;

  /** A product of this size is faster step by step, while both it and its factors are in cache. */
  private static final Range<Long> SUMMED_IN_CACHE = Range.open(1L << 13, 1L << 18);

  private final Node loop;
  private final Scan scan;
  private final long storedNumbers;

  // Each argument of the backward scan, with what it stands for.
  private final Map<Node, Node> carries = new LinkedHashMap<>();
  private final Map<Node, Node> slices = new LinkedHashMap<>();
  private final Map<Node, Node> invariants = new LinkedHashMap<>();
  private final List<Node> next = new ArrayList<>();

  /** What the forward body gives. */
  private final List<Node> forwardRoots = new ArrayList<>();

  /** The values of the backward body that a product after the loop needs for all steps. */
  private final Set<Node> factors = new HashSet<>();

  private ScanGradient(Node loop, long storedNumbers) {
    this.loop = loop;
    this.scan = (Scan) loop.primitive();
    this.storedNumbers = storedNumbers;
  }

  /**
   * The terms for some of a scan's inputs, by their places.
   *
   * @param cotangents the gradient at each result that has one
   */
  static Map<Integer, Node> of(
      Node loop, Map<Node, Node> cotangents, List<Integer> wanted, long storedNumbers) {
    ScanGradient gradient = new ScanGradient(loop, storedNumbers);
    return gradient.isLong(cotangents.keySet())
        ? gradient.inChunks(cotangents, wanted)
        : gradient.reversed(cotangents, wanted);
  }

  private boolean isLong(Set<Node> results) {
    List<Node> body =
        Node.closure(
            Stream.concat(scan.next().stream(), results.stream().map(node -> result(node).value()))
                .toList());
    Stream<Node> stored =
        Stream.concat(scan.carries().stream(), body.stream().filter(ScanGradient::isStored));
    return scan.steps() > FEW_STEPS
        && results.stream().noneMatch(node -> result(node).kind() == Kind.TOTAL)
        && !fits(stored.mapToLong(ScanGradient::numbers).sum());
  }

  private boolean fits(long numbersOfStep) {
    return numbersOfStep <= storedNumbers / SHARE_OF_ALLOWANCE / scan.steps();
  }

  private static boolean isStored(Node node) {
    return node.isBatched()
        && switch (node.primitive()) {
          case Primitive.Elementwise _,
              Primitive.View _,
              Primitive.Reshape _,
              Primitive.Concat _,
              Primitive.Scatter _,
              Primitive.Detach _,
              Primitive.Argument _,
              Scan _,
              ScanResult _ ->
              false;
          default -> true;
        };
  }

  private Map<Integer, Node> inChunks(Map<Node, Node> cotangents, List<Integer> wanted) {
    // Fresh nodes keep apart inputs that are equal or depend on each other.
    List<Node> inputs = loop.inputs().stream().map(Node::detach).toList();
    List<ScanResult> results = cotangents.keySet().stream().map(ScanGradient::result).toList();
    List<Node> outputs = new ScanChunks(scan, inputs).values(results);
    List<Node> gradients =
        ReverseSweep.withinLoop(
            outputs,
            List.copyOf(cotangents.values()),
            wanted.stream().map(inputs::get).toList(),
            storedNumbers);
    return Maps.toMap(wanted, index -> gradients.get(wanted.indexOf(index)));
  }

  private Map<Integer, Node> reversed(Map<Node, Node> cotangents, List<Integer> wanted) {
    List<Node> arguments = scan.arguments();
    int firstSlice = scan.carries().size();
    int firstInvariant = firstSlice + scan.slices().size();
    List<Node> inBody = differentiateBody(cotangents);
    next.addAll(inBody.subList(0, firstSlice));
    List<Node> carriedGradients = new ArrayList<>(carries.keySet());

    Map<Integer, Function<Backward, Node>> terms = new LinkedHashMap<>();
    List<Node> roots = new ArrayList<>();
    for (int index : wanted) {
      Node gradient = inBody.get(index);
      if (index < firstSlice) {
        terms.put(index, backward -> Kind.LAST.of(backward.loop, carriedGradients.get(index)));
      } else if (index < firstInvariant) {
        roots.add(gradient);
        terms.put(index, backward -> backward.stacked(gradient));
      } else if (arguments.get(index).isBatched()) {
        Node sum = bind(carries, gradient, true, zeros(gradient));
        next.add(sum.plus(gradient));
        terms.put(index, backward -> Kind.LAST.of(backward.loop, sum));
      } else {
        roots.add(gradient);
        noteFactors(gradient);
        terms.put(index, backward -> backward.total(gradient));
      }
    }
    Backward backward = new Backward(roots);
    return ImmutableMap.copyOf(Maps.transformValues(terms, term -> term.apply(backward)));
  }

  /**
   * One step's gradient at each argument, from new arguments for the gradients at what it gives.
   */
  private List<Node> differentiateBody(Map<Node, Node> cotangents) {
    forwardRoots.addAll(scan.next());
    List<Node> seeds = new ArrayList<>();
    for (Node carry : scan.carries()) {
      Node atEnd =
          cotangents.entrySet().stream()
              .filter(entry -> result(entry.getKey()).equals(new ScanResult(Kind.LAST, carry)))
              .map(Map.Entry::getValue)
              .reduce(Node::plus)
              .orElseGet(() -> zeros(carry));
      seeds.add(bind(carries, carry, true, atEnd));
    }
    cotangents.forEach((node, cotangent) -> {
      ScanResult result = result(node);
      if (result.kind() != Kind.LAST) {
        boolean isStacked = result.kind() == Kind.STACKED;
        forwardRoots.add(result.value());
        seeds.add(
            bind(
                isStacked ? slices : invariants,
                result.value(),
                isStacked || cotangent.isBatched(),
                cotangent));
      }
    });
    return ReverseSweep.withinLoop(forwardRoots, seeds, scan.arguments(), storedNumbers);
  }

  private static Node bind(Map<Node, Node> arguments, Node like, boolean batched, Node value) {
    Node argument = Scan.argument(like.shape(), like.domain(), batched);
    arguments.put(argument, value);
    return argument;
  }

  private void noteFactors(Node term) {
    if (Additions.isPlain(term) || term.primitive() instanceof Primitive.BatchSum) {
      term.inputs().forEach(this::noteFactors);
    } else if (isOuterProduct(term)) {
      factors.addAll(term.inputs());
    }
  }

  /** Whether one step's product has too short a sum to run well, and its factors can be stored. */
  private boolean isOuterProduct(Node term) {
    if (!(term.primitive() instanceof Primitive.Contract)
        || !term.inputs().stream().allMatch(Node::isBatched)) {
      return false;
    }
    long ofFactors = term.inputs().stream().mapToLong(ScanGradient::numbers).sum();
    boolean ofVectors = term.inputs().stream().allMatch(factor -> factor.shape().rank() < 2);
    return !SUMMED_IN_CACHE.contains(numbers(term))
        && (ofVectors || ofFactors <= numbers(term))
        && fits(ofFactors / 2);
  }

  /** The backward scan, and what is read from it. */
  private final class Backward {
    private final Node loop;
    private final Map<Node, Node> inBody = new HashMap<>();

    /** {@code roots} are the values of the backward body that results are made from. */
    Backward(List<Node> roots) {
      Node forward = ScanGradient.this.loop;
      Set<Node> known = new HashSet<>(Node.closure(forwardRoots));
      Predicate<Node> isKept = node -> known.contains(node) && isStored(node);
      List<Node> all = Stream.concat(next.stream(), roots.stream()).toList();
      List<Node> nodes = Node.closure(all.stream().filter(isKept.negate()).toList(), isKept);
      Set<Node> used = new LinkedHashSet<>(all);
      nodes.forEach(node -> used.addAll(node.inputs()));
      Map<Node, Node> stored = new HashMap<>();
      for (Node node : used) {
        int place = scan.arguments().indexOf(node);
        if (isKept.test(node)) {
          stored.put(node, bind(slices, node, true, Kind.STACKED.of(forward, node)));
        } else if (scan.carries().contains(node)) {
          slices.put(node, Kind.STACKED.of(forward, node));
        } else if (place >= 0) {
          (scan.slices().contains(node) ? slices : invariants)
              .put(node, forward.inputs().get(place));
        }
      }
      List<Node> originals = List.copyOf(used);
      Streams.forEachPair(
          originals.stream(), Node.substitute(originals, stored).stream(), inBody::put);
      loop =
          new Scan(
                  scan.steps(),
                  scan.direction().opposite(),
                  List.copyOf(carries.keySet()),
                  List.copyOf(slices.keySet()),
                  List.copyOf(invariants.keySet()),
                  next.stream().map(this::inBody).toList())
              .on(
                  Stream.of(carries, slices, invariants)
                      .flatMap(each -> each.values().stream())
                      .toList());
    }

    private Node inBody(Node node) {
      return Objects.requireNonNull(inBody.get(node));
    }

    /** A value at every step. What a sequence already holds is not stored again. */
    Node stacked(Node node) {
      Node sequence = slices.get(inBody(node));
      if (sequence != null && sequence.isBatched()) {
        return sequence;
      }
      boolean isConjugate =
          node.primitive() instanceof Primitive.Elementwise map
              && map.formula().equals(Formula.z().apply(Op.CONJ))
              && inBody.containsKey(node.inputs().getFirst());
      return isConjugate
          ? stacked(node.inputs().getFirst()).conj()
          : Kind.STACKED.of(loop, inBody(node));
    }

    /** The sum over the steps of a value that is not batched. */
    Node total(Node node) {
      if (Additions.isPlain(node)) {
        return total(node.inputs().getFirst()).plus(total(node.inputs().getLast()));
      }
      return node.primitive() instanceof Primitive.BatchSum && followsLoop(node.inputs().getFirst())
          ? afterLoop(node.inputs().getFirst()).sumOverBatch()
          : Kind.TOTAL.of(loop, inBody(node));
    }

    /** A bias's term is often a factor of its weight's, and so is stored anyway. */
    private boolean followsLoop(Node term) {
      return factors.contains(term)
          || isOuterProduct(term)
          || (Additions.isPlain(term) && term.inputs().stream().allMatch(this::followsLoop));
    }

    private Node afterLoop(Node term) {
      if (factors.contains(term)) {
        return stacked(term).sum(0).reshape(term.shape());
      }
      Node first = term.inputs().getFirst();
      Node last = term.inputs().getLast();
      if (!(term.primitive()
          instanceof Primitive.Contract(String left, String right, String result))) {
        return afterLoop(first).plus(afterLoop(last));
      }
      char step =
          (char)
              IntStream.concat(IntStream.rangeClosed('a', 'z'), IntStream.rangeClosed('A', 'Z'))
                  .filter(label -> (left + right).indexOf(label) < 0)
                  .findFirst()
                  .orElseThrow();
      return Node.contract(
          step + left + "," + step + right + "->" + result, stacked(first), stacked(last));
    }
  }

  private static ScanResult result(Node node) {
    return (ScanResult) node.primitive();
  }

  private static long numbers(Node node) {
    return (long) node.shape().size() * node.domain().parts();
  }

  private static Node zeros(Node like) {
    return new Adjoint(like).total();
  }
}
