package dev.argand.io.format;

import com.google.common.collect.ImmutableMap;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataArray.Encoding;
import dev.argand.io.Format;
import dev.argand.io.internal.Packing;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Bare I/Q samples, whose type is told by the file's ending or by {@code FILE:TYPE}. */
public final class RawSignal implements Format {
  private static final ImmutableMap<String, String> TYPES =
      ImmutableMap.<String, String>builder()
          .put("cf32", "cf32")
          .put("fc32", "cf32")
          .put("cfile", "cf32")
          .put("cf64", "cf64")
          .put("fc64", "cf64")
          .put("ci16", "ci16")
          .put("cs16", "ci16")
          .put("sc16", "ci16")
          .put("ci8", "ci8")
          .put("cs8", "ci8")
          .put("sc8", "ci8")
          .put("cu8", "cu8")
          .put("f32", "rf32")
          .put("f64", "rf64")
          .buildOrThrow();

  /** For the service loader. */
  public RawSignal() {}

  @Override
  public List<String> endings() {
    return Stream.concat(TYPES.keySet().stream(), Stream.of("iq", "raw", "bin", "dat")).toList();
  }

  @Override
  public List<Item> items(Path file) throws IOException {
    return List.of(Item.of("", read(file, "")));
  }

  @Override
  public Contents read(Path file, String selection) throws IOException {
    String type =
        type(file, selection)
            .orElseThrow(() ->
                new ArgandException(
                    "a raw file does not say what its samples are; add their type, as in %s:cf32 or :ci16"
                        .formatted(file.getFileName())));
    return Contents.signal(
        SampleType.parse(type).signal(Storage.map(file), 1), OptionalDouble.empty());
  }

  /** The name of the samples' type: the selection, or else what the file's ending stands for. */
  public static Optional<String> type(Path file, String selection) {
    return Optional.ofNullable(selection.isEmpty() ? TYPES.get(Format.ending(file)) : selection);
  }

  /** Whether the file's ending stands for integers. */
  public static boolean holdsIntegers(Path file) {
    return type(file, "")
        .map(SampleType::parse)
        .filter(type -> type.encoding().family() != Encoding.Family.FLOAT)
        .isPresent();
  }

  @Override
  public Optional<Writer> writer(Path file) {
    return type(file, "")
        .map(SampleType::parse)
        .filter(type -> type.encoding().family() == Encoding.Family.FLOAT)
        .map(RawSignal::writer)
        .map(Writer::inOnePass);
  }

  private static Writer writer(SampleType type) {
    return (data, out) -> {
      DataArray signal = SampleType.recording(data);
      if (signal.domain() != type.domain() || signal.shape().get(1) != 1) {
        throw new ArgandException(
            "such a file holds one %s channel, not %s; write %s"
                .formatted(
                    type.domain(),
                    signal,
                    type.domain() == Domain.REAL ? ".cf32 or .sigmf-meta" : ".sigmf-meta"));
      }
      boolean single = type.encoding().bytes() == Float.BYTES;
      Packing.write(signal, single ? Precision.SINGLE : Precision.DOUBLE, out);
    };
  }
}
