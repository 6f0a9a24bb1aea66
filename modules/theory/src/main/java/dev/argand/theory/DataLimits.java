package dev.argand.theory;

import dev.argand.core.Shape;
import dev.argand.nn.Network;
import dev.argand.theory.probe.Abilities;
import dev.argand.theory.probe.Effort;
import dev.argand.theory.probe.Need;
import dev.argand.theory.probe.Probes;
import dev.argand.theory.probe.Rows;
import dev.argand.theory.probe.Sampler;
import dev.argand.theory.probe.Window;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.internal.BlockReader;
import dev.argand.train.data.internal.Corpus;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * What some data need that a model cannot give, however wide it is and however it is trained.
 *
 * <p>All figures are estimates. They come from least-squares probes on a bounded sample of the
 * data, scored on a part that was held out; the weights of the network play no part. Errors are in
 * dB of the target's power, as the NMSE is.
 *
 * {@snippet :
 * for (DataLimits.Limit limit : DataLimits.of(network, Examples.of(input, target)).limits()) {
 *   System.out.println(limit.floorDb() + " dB: " + limit.remedy());
 * }
 * }
 *
 * @param limits the highest floor first; empty if none was found
 * @param memory for each spatial axis, where the target's dependence on the input lies
 * @param probeDb the error of the probe that has none of the model's restrictions; empty if the
 *     probes do not apply
 * @param basis a sentence on what the figures rest on, or on why there are none
 */
public record DataLimits(
    List<Limit> limits, List<Profile> memory, OptionalDouble probeDb, String basis) {
  private static final int FEWEST_ROWS = 150;
  private static final int MOST_CHANNELS = 64;
  private static final String SEVERAL_OUTPUTS = "the model has several outputs, or no target";

  /** What a model lacks. */
  public enum Kind {
    /** It does not read an input on which the target depends. */
    REACH,
    /** A part of the target does not follow the input's phase, or sign, as the model must. */
    PHASE,
    /** It is linear, and the target is not. */
    NONLINEARITY,
    /** The target has products of inputs that are further apart than the model can combine. */
    SPAN,
    /** It treats all positions of a periodic field alike, and the target does not. */
    POSITION;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One thing that the data need.
   *
   * @param floorDb the error that no training can beat while the model lacks it
   * @param cause what the data have, as a clause
   * @param remedy the edit that removes the limit, as a clause
   * @param remediedDb the error of a probe with that edit, and with the model's other limits; empty
   *     if it is not clearly below the floor
   */
  public record Limit(
      Kind kind, double floorDb, String cause, String remedy, OptionalDouble remediedDb) {
    /** The limit in words. */
    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "The NMSE cannot go below about %.1f dB, since %s. Remedy: %s.%s",
          floorDb,
          cause,
          remedy,
          remediedDb.isEmpty()
              ? ""
              : String.format(
                  Locale.ROOT,
                  " A probe then reaches %.1f dB, which a model needs enough channels to match.",
                  remediedDb.getAsDouble()));
    }
  }

  /**
   * The memory of the data along one axis, against a model's window. An offset is a position in the
   * input less that of the output, so the past is negative.
   *
   * @param first the offset of the first share; the shares cover all that were found
   * @param sharesDb for consecutive offsets, how much of the target each explains after the model's
   *     window and the nearer offsets; −∞ where it is too little to measure
   * @param isRead for the same offsets, whether the model reads them
   */
  public record Profile(int first, List<Double> sharesDb, List<Boolean> isRead) {
    /** Copies the lists. */
    public Profile {
      sharesDb = List.copyOf(sharesDb);
      isRead = List.copyOf(isRead);
    }
  }

  /** Copies the lists. */
  public DataLimits {
    limits = List.copyOf(limits);
    memory = List.copyOf(memory);
  }

  /**
   * Holds a network's model against data, which need not fit the heap.
   *
   * @throws dev.argand.core.ArgandException if the data do not fit the model
   */
  public static DataLimits of(Network network, Dataset data) {
    if (!hasOneTarget(network)) {
      return unprobed(SEVERAL_OUTPUTS);
    }
    BlockReader reader = new BlockReader(network, network.logits().target());
    Corpus corpus = Corpus.read(network, data, reader::read, Corpus.Use.SCORING);
    return prepare(network, corpus, Effort.THOROUGH).get();
  }

  /** What was found, in words: each limit or that there is none, and then the basis. */
  public List<String> sentences() {
    List<String> sentences = new ArrayList<>(limits.stream().map(Limit::toString).toList());
    if (limits.isEmpty() && probeDb.isPresent()) {
      sentences.add(
          String.format(
              Locale.ROOT,
              "No limit was found in the model's window, span, symmetries or linearity. The probes reach an NMSE of %.1f dB, which its layers may or may not match.",
              probeDb.getAsDouble()));
    }
    sentences.add(basis);
    return sentences;
  }

  /** A title for a picture of the memory along an axis, counted from 0. */
  public String caption(int axis) {
    return "Memory of the data" + (memory.size() > 1 ? " along axis " + (axis + 1) : "");
  }

  /** Draws from the data now, and leaves the probes to any thread. Not part of the API. */
  @SuppressWarnings("exports")
  public static Supplier<DataLimits> prepare(Network network, Corpus data, Effort effort) {
    Optional<String> obstacle =
        data.series().isEmpty() ? Optional.of("there are no data") : obstacle(network);
    if (obstacle.isPresent()) {
      return () -> unprobed(obstacle.get());
    }
    Rows rows = Sampler.draw(network, ModelAbilities.window(network), data, effort);
    return () -> probe(network, rows, effort);
  }

  private static Optional<String> obstacle(Network network) {
    Shape input = network.trace().input().shape();
    Shape output = network.trace().output().shape();
    if (network.logits().classifies()) {
      return Optional.of("the target is a class, which has no NMSE");
    }
    if (!hasOneTarget(network)) {
      return Optional.of(SEVERAL_OUTPUTS);
    }
    if (output.rank() != input.rank()
        || network.reach().stream().anyMatch(axis -> axis.period() % axis.outputs() != 0)
        || !ModelAbilities.hasPlacedOutputs(network)) {
      return Optional.of("the model's outputs do not lie at positions of its input");
    }
    return Math.max(input.get(0), output.get(0)) > MOST_CHANNELS
        ? Optional.of("the probes take at most " + MOST_CHANNELS + " channels")
        : Optional.empty();
  }

  private static boolean hasOneTarget(Network network) {
    return network.trace().outputs().size() == 1 && network.targetNames().size() == 1;
  }

  private static DataLimits unprobed(String reason) {
    return new DataLimits(
        List.of(), List.of(), OptionalDouble.empty(), "The data were not probed: " + reason + ".");
  }

  private static DataLimits probe(Network network, Rows rows, Effort effort) {
    if (!rows.suffice(FEWEST_ROWS)) {
      return unprobed("the probes need at least " + FEWEST_ROWS + " positions");
    }
    if (rows.hasNoTarget()) {
      return unprobed("the target is zero");
    }
    Abilities model = ModelAbilities.of(network);
    Probes probes = new Probes(rows, model, effort);
    List<Need.Measured> needs = probes.needs();
    Advice advice = new Advice(network, model);
    List<Limit> limits = new ArrayList<>();
    for (Need.Measured each : needs) {
      double others =
          needs.stream()
              .filter(other -> !other.equals(each))
              .mapToDouble(Need.Measured::floor)
              .max()
              .orElse(0);
      double remedied = decibels(Math.max(others, each.remedied()));
      boolean gains = remedied < decibels(each.floor()) - 1;
      limits.add(
          new Limit(
              kind(each.need()),
              decibels(each.floor()),
              advice.cause(each.need()),
              advice.remedy(each.need()),
              gains ? OptionalDouble.of(remedied) : OptionalDouble.empty()));
    }
    List<Profile> memory = new ArrayList<>();
    for (Window.Axis axis : model.window().axes()) {
      memory.add(profile(probes.memory(memory.size()), axis));
    }
    return new DataLimits(
        limits,
        memory,
        OptionalDouble.of(decibels(probes.error())),
        String.format(
            Locale.ROOT,
            "These are estimates, from least-squares probes at %,d positions, scored on those held out.",
            rows.count()));
  }

  private static Kind kind(Need need) {
    return switch (need) {
      case Need.Memory _ -> Kind.REACH;
      case Need.Interaction _ -> Kind.SPAN;
      case Need.Asymmetry _ -> Kind.PHASE;
      case Need.Plain plain -> plain == Need.Plain.POSITION ? Kind.POSITION : Kind.NONLINEARITY;
    };
  }

  private static Profile profile(NavigableMap<Integer, Double> shares, Window.Axis window) {
    int margin = 2;
    int furthestEnd = 32;
    NavigableSet<Integer> shown = new TreeSet<>(shares.keySet());
    shown.add(Math.max(window.first(), -furthestEnd));
    shown.add(Math.min(window.last(), furthestEnd));
    List<Double> sharesDb = new ArrayList<>();
    List<Boolean> isRead = new ArrayList<>();
    for (int offset = shown.first() - margin; offset <= shown.last() + margin; offset++) {
      sharesDb.add(10 * Math.log10(shares.getOrDefault(offset, 0.0)));
      isRead.add(window.has(offset));
    }
    return new Profile(shown.first() - margin, sharesDb, isRead);
  }

  /** No probe resolves less than −90 dB. */
  private static double decibels(double share) {
    return 10 * Math.log10(Math.max(share, 1e-9));
  }
}
