package dev.argand.train.scoring;

import dev.argand.core.ArgandException;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Bundle;
import dev.argand.signal.Spectrum.Carriers;
import dev.argand.signal.Spectrum.Leakage;
import dev.argand.train.loader.Playback.Played;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The radio channels that a signal is meant to keep to, under each of three definitions.
 *
 * @param band for the ACPR: the whole band as one carrier
 * @param standard for the ACLR of the standards
 * @param openDpd for the ACLR and EVM of OpenDPD
 */
public record Channels(
    Optional<Carriers> band, Optional<Carriers> standard, Optional<Carriers> openDpd) {
  /** Nothing is measured on the spectrum. */
  public static final Channels NONE =
      new Channels(Optional.empty(), Optional.empty(), Optional.empty());

  public Channels withBand(double fraction) {
    return new Channels(Optional.of(Carriers.band(fraction)), standard, openDpd);
  }

  public Channels withStandard(Carriers carriers) {
    return new Channels(band, Optional.of(carriers), openDpd);
  }

  public Channels withOpenDpd(Carriers carriers) {
    return new Channels(band, standard, Optional.of(carriers));
  }

  /** Refuses what cannot be measured on this network's outputs. */
  void check(Network network, boolean isUncutRecording, int skip) {
    Bundle outputs = network.outputBundle();
    if (!equals(NONE)
        && (!outputs.isSingle() || outputs.shape().rank() != 2 || network.logits().classifies())) {
      throw new ArgandException("a bandwidth applies only to a model whose output is a signal");
    }
    if (openDpd.isPresent() && (isUncutRecording || skip > 0)) {
      throw new ArgandException(
          "OpenDPD's figures are those of whole segments: give a segment, its nperseg, and skip nothing");
    }
  }

  /** A meter for signals of at least this length, whose targets are to be taken times a gain. */
  Meter meter(long length, double gain) {
    return new Meter(this, length, gain);
  }

  /** Gathers the spectra of predictions and of their targets. */
  public static final class Meter {
    private final Map<Side, Leakage> bands = new LinkedHashMap<>();
    private final Map<Side, Leakage> carriers = new LinkedHashMap<>();
    private final Optional<OpenDpd> openDpd;

    private enum Side {
      PREDICTION(""),
      TARGET("target_");

      private final String prefix;

      Side(String prefix) {
        this.prefix = prefix;
      }
    }

    private Meter(Channels channels, long length, double gain) {
      for (Side side : Side.values()) {
        channels.band.ifPresent(band -> bands.put(side, new Leakage(band, length)));
        channels.standard.ifPresent(plan -> carriers.put(side, new Leakage(plan, length)));
      }
      openDpd = channels.openDpd.map(plan -> new OpenDpd(plan, Math.toIntExact(length), gain));
    }

    public void add(Played played) {
      for (Map<Side, Leakage> leakages : List.of(bands, carriers)) {
        leakages.forEach((side, leakage) ->
            leakage.add(
                side == Side.TARGET ? played.target() : played.prediction(),
                played.joinsSpectrum()));
      }
      openDpd.ifPresent(meter -> meter.add(played));
    }

    /** Whether the signals were long enough for a spectrum; if not, the figures are refused. */
    public boolean hasFigures() {
      return bands.values().stream().allMatch(Leakage::hasSpectrum)
          && carriers.values().stream().allMatch(Leakage::hasSpectrum);
    }

    /** The figures that have a value, by name. */
    public Map<String, Double> figures() {
      Map<String, Double> figures = new LinkedHashMap<>();
      bands.forEach((side, leakage) -> figures.put(side.prefix + "acpr_db", leakage.acprDb()));
      carriers.forEach((side, leakage) -> {
        figures.put(side.prefix + "aclr_db", -leakage.acprDb());
        if (side == Side.PREDICTION) {
          figures.put("aclr_lower_db", leakage.lowerAclrDb());
          figures.put("aclr_upper_db", leakage.upperAclrDb());
        }
      });
      openDpd.ifPresent(meter -> figures.putAll(meter.figures()));
      figures.values().removeIf(figure -> !Double.isFinite(figure));
      return figures;
    }
  }
}
