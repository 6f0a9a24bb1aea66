package dev.argand.train;

import com.google.common.collect.Maps;
import dev.argand.nn.Predictor;
import dev.argand.train.Evaluation.Group;
import dev.argand.train.Linearization.Quality;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.Levels;
import dev.argand.train.loader.Playback.Played;
import dev.argand.train.loop.Scores;
import dev.argand.train.scoring.Channels;
import dev.argand.train.scoring.Protocol;
import dev.argand.train.scoring.Protocol.Subject;
import dev.argand.train.scoring.Protocol.Tallies;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Plays signals through an amplifier, through its predistorter, and through both. */
record LinearizationTrial(Problem problem, Protocol protocol, Subject data, Predistortion chain) {
  Linearization measure(Predictor predistorter) {
    Predictor amplifier = chain.amplifier().predictor(predistorter.settings());
    Tallies<Output> plain = play(protocol, List.of(amplifier));
    Tallies<Output> both = play(protocol, List.of(predistorter, amplifier));
    Tallies<Output> drive = play(protocol.with(Channels.NONE), List.of(predistorter));
    List<Group<Linearization>> groups = new ArrayList<>();
    for (int at = 0; at < plain.groups().size(); at++) {
      Protocol.Part<Output> part = plain.groups().get(at);
      groups.add(
          Group.of(
              part,
              new Linearization(
                  "the group " + part.key().name(),
                  part.tally().ofGroup(),
                  both.groups().get(at).tally().ofGroup(),
                  drive.groups().get(at).tally().levels.peak(),
                  List.of())));
    }
    return new Linearization(
        plain.description(),
        plain.all().ofAll(),
        both.all().ofAll(),
        drive.all().levels.peak(),
        List.copyOf(groups));
  }

  private Tallies<Output> play(Protocol how, List<Predictor> stages) {
    return how.play(
        stages,
        data,
        chain.gain(),
        channels ->
            new Output(
                new Scores(problem, List.of("evm-db"), how.segment()), new Levels(), channels));
  }

  private record Output(Scores scores, Levels levels, Channels.Meter channels)
      implements Consumer<Played> {
    @Override
    public void accept(Played played) {
      scores.add(played);
      levels.add(played.prediction());
      channels.add(played);
    }

    Quality ofAll() {
      return quality(channels.figures());
    }

    Quality ofGroup() {
      return quality(channels.hasFigures() ? channels.figures() : Map.of());
    }

    private Quality quality(Map<String, Double> spectral) {
      return new Quality(
          scores.figures().getOrDefault("evm_db", Double.NaN),
          Collections.unmodifiableMap(
              new LinkedHashMap<>(Maps.filterKeys(spectral, name -> !name.startsWith("target_")))),
          20 * Math.log10(levels.largestRms()),
          levels.peak());
    }
  }
}
