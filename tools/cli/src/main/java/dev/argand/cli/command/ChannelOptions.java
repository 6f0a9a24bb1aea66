package dev.argand.cli.command;

import dev.argand.core.ArgandException;
import dev.argand.job.DataSource;
import dev.argand.job.EvalJob;
import dev.argand.signal.Spectrum.Carriers;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which radio channels a signal is meant to keep to. */
final class ChannelOptions {
  @Option(
      names = "--bandwidth",
      paramLabel = "F",
      description =
          "The width of all carriers together; gives the ACPR. A frequency F is a fraction of the sample rate or, above 1, in Hz.")
  private @Nullable Double bandwidth;

  @Option(
      names = "--carriers",
      paramLabel = "N",
      description = "Gives the ACLR of the standards, beside so many carriers.")
  private @Nullable Integer count;

  @Option(
      names = "--spacing",
      paramLabel = "F",
      description =
          "From one carrier's centre to the next (default: the bandwidth over the carriers).")
  private @Nullable Double spacing;

  @Option(
      names = "--guard-band",
      paramLabel = "F",
      description = "What the ACLR's filter leaves out at each edge of a channel (default: 0).")
  private @Nullable Double guardBand;

  @Option(
      names = "--opendpd",
      description =
          "Also gives ACLR and EVM as OpenDPD defines them, with --segment as its nperseg.")
  private boolean openDpd;

  @Option(
      names = "--sample-rate",
      paramLabel = "HZ",
      description = "The input's, if its file does not say.")
  private @Nullable Double sampleRate;

  ChannelOptions() {}

  void applyTo(EvalJob job, DataSource data) {
    Optional.ofNullable(sampleRate).ifPresent(job::sampledAt);
    boolean isStandard = count != null || spacing != null || guardBand != null;
    if (bandwidth != null && (!isStandard || fitsThrice(fraction(bandwidth, data)))) {
      job.withBandwidth(fraction(bandwidth, data));
    }
    if (isStandard) {
      job.withCarriers(carriers(data));
    }
    if (openDpd) {
      job.withOpenDpd(carriers(data));
    }
  }

  /** Carriers may fill more of the band than leaves room for the ACPR's neighbours. */
  private static boolean fitsThrice(double fraction) {
    return 3 * fraction <= 1;
  }

  private Carriers carriers(DataSource data) {
    int carriers = Objects.requireNonNullElse(count, 1);
    double guard = guardBand == null ? 0 : fraction(guardBand, data);
    if (spacing != null) {
      return new Carriers(carriers, fraction(spacing, data), guard);
    }
    if (bandwidth == null) {
      throw new ArgandException("the ACLR needs --bandwidth or --spacing");
    }
    return new Carriers(carriers, fraction(bandwidth, data) / carriers, guard);
  }

  private double fraction(double frequency, DataSource data) {
    if (frequency <= 1) {
      return frequency;
    }
    return frequency
        / (sampleRate != null
            ? sampleRate
            : data.sampleRate()
                .orElseThrow(() ->
                    new ArgandException(
                        "a bandwidth or other frequency above 1 is in Hz, but the input does not state its rate; give --sample-rate, or a fraction of the rate")));
  }
}
