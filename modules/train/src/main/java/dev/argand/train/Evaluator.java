package dev.argand.train;

import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.signal.Spectrum.Carriers;
import dev.argand.train.data.Data;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.ExampleReader;
import dev.argand.train.scoring.Grouping;
import dev.argand.train.scoring.Protocol;
import dev.argand.train.scoring.Protocol.Subject;
import dev.argand.train.scoring.Protocol.Tallies;
import dev.argand.train.settings.GivenTargets;
import java.util.List;
import java.util.Map;

/**
 * Scores a network on data. A recording is treated whole. Immutable.
 *
 * {@snippet :
 * for (var group : Evaluator.of(network).by(Data.array(snr)).evaluate(test).groups()) {
 *   System.out.println(group.name() + " dB: " + group.result().accuracy());
 * }
 * }
 */
public final class Evaluator {
  private final Predictor predictor;
  private final Protocol protocol;

  private Evaluator(Predictor predictor, Protocol protocol) {
    this.predictor = predictor;
    this.protocol = protocol;
  }

  /** An evaluator with the default way to run. */
  public static Evaluator of(Network network) {
    return of(network.predictor());
  }

  /** An evaluator of this predictor's network. */
  public static Evaluator of(Predictor predictor) {
    return new Evaluator(predictor, Protocol.PLAIN);
  }

  /**
   * This evaluator running each so many instants of a recording alone, and averaging their dB. A
   * shorter last segment counts by its length.
   */
  public Evaluator inSegmentsOf(int instants) {
    return new Evaluator(predictor, protocol.withSegment(instants));
  }

  /**
   * This evaluator leaving a start-up transient out of every figure: so many outputs at the start
   * of each recording, segment or sample. The network still reads their inputs.
   */
  public Evaluator skipping(int outputs) {
    return new Evaluator(predictor, protocol.withSkip(outputs));
  }

  /**
   * This evaluator also giving every figure for each distinct one of these numbers or names. There
   * is one for each sample; or for each recording, each segment or each instant.
   */
  public Evaluator by(Data values) {
    return new Evaluator(predictor, protocol.with(Grouping.of(values)));
  }

  /**
   * This evaluator also measuring the ACPR of a channel this fraction of the sample rate wide. That
   * is not the ACLR of the standards, which {@link #withCarriers} gives.
   */
  public Evaluator withBandwidth(double fraction) {
    return new Evaluator(predictor, protocol.with(protocol.channels().withBand(fraction)));
  }

  /** This evaluator also measuring the ACLR beside these carriers, as 3GPP defines it. */
  public Evaluator withCarriers(Carriers carriers) {
    return new Evaluator(predictor, protocol.with(protocol.channels().withStandard(carriers)));
  }

  /**
   * This evaluator also measuring ACLR and EVM as OpenDPD defines them, with the carriers as its
   * sub-channels. It knows no guard band. A recording must be scored in segments.
   */
  public Evaluator withOpenDpd(Carriers subChannels) {
    return new Evaluator(predictor, protocol.with(protocol.channels().withOpenDpd(subChannels)));
  }

  /** Scores two arrays whose shapes say what they are. */
  public Evaluation evaluate(Tensor input, Tensor target) {
    return evaluate(Examples.of(input, target));
  }

  /**
   * Scores a data set, one part at a time. Of several outputs, those are scored whose targets it
   * has, and the loss is the sum of their terms.
   */
  public Evaluation evaluate(Dataset data) {
    Network network = predictor.network();
    if (network.targetNames().size() > 1 && data.parts() > 0) {
      network = GivenTargets.narrow(network, data.load(0).targets().keySet());
    }
    Problem problem = Problem.ofScoring(running(network));
    ExampleReader reader = new ExampleReader(problem, data);
    return evaluate(problem, subject(problem, reader, data), reader.classes());
  }

  /** Scores data that are already read, and which are not grouped. */
  Evaluation evaluate(Corpus data, Map<String, List<String>> classes) {
    Problem problem = Problem.ofScoring(predictor);
    return evaluate(problem, new Subject(data, List::of, problem.scored()), classes);
  }

  private Evaluation evaluate(Problem problem, Subject data, Map<String, List<String>> classes) {
    EvaluationTally.Plan plan = EvaluationTally.Plan.of(problem, data, protocol.segment(), classes);
    Tallies<EvaluationTally> tallies =
        protocol.play(
            List.of(running(data.network())),
            data,
            1,
            channels -> new EvaluationTally(plan, channels));
    return tallies
        .all()
        .ofAll(
            tallies.description(),
            tallies.groups().stream()
                .map(part ->
                    Evaluation.Group.of(
                        part, part.tally().ofGroup("the group " + part.key().name())))
                .toList());
  }

  /**
   * Scores the network as a predistorter, by what comes out of an amplifier behind it. The targets
   * are the wanted signals before the gain, usually the inputs again.
   */
  public Linearization linearize(Predistortion chain, Dataset signals) {
    chain.checkFits(predictor.network());
    Problem problem = Problem.ofScoring(predictor);
    Subject data = subject(problem, new ExampleReader(problem, signals), signals);
    return new LinearizationTrial(problem, protocol, data, chain).measure(predictor);
  }

  private static Subject subject(Problem problem, ExampleReader reader, Dataset data) {
    return new Subject(
        reader.read(data, Corpus.Use.SCORING), () -> reader.sampleOrder(data), problem.scored());
  }

  private Predictor running(Network network) {
    return network.equals(predictor.network())
        ? predictor
        : network.predictor(predictor.settings());
  }
}
