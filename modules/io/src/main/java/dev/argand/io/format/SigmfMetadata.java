package dev.argand.io.format;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Annotation;
import dev.argand.io.DataArray;
import dev.argand.io.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The JSON of a SigMF recording, which says how to read its samples. */
final class SigmfMetadata {
  private static final int MAX_BYTES = 64 << 20;
  private static final int MAX_CHANNELS = 1 << 20;

  private final JsonNode root;
  private final JsonNode global;

  SigmfMetadata(MemorySegment json) {
    if (json.byteSize() > MAX_BYTES) {
      throw new ArgandException("the metadata is over the limit of " + (MAX_BYTES >> 20) + " MB");
    }
    try {
      root = JsonMapper.shared().readTree(json.toArray(ValueLayout.JAVA_BYTE));
    } catch (JacksonException e) {
      String line = e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
      throw new ArgandException(line + "the metadata is not JSON: " + e.getOriginalMessage(), e);
    }
    global = root.path("global");
  }

  /** The name of the samples' file, if it is not the usual one. */
  Optional<String> dataset() {
    return text(global, "core:dataset");
  }

  Contents read(MemorySegment dataset) throws IOException {
    SampleType type =
        SampleType.parse(
            text(global, "core:datatype")
                .orElseThrow(() -> new ArgandException("the metadata has no core:datatype")));
    long channels = count(global, "core:num_channels", 1);
    if (channels < 1 || channels > MAX_CHANNELS) {
      throw new ArgandException("core:num_channels must be from 1 to " + MAX_CHANNELS);
    }
    long length = dataset.byteSize() - count(global, "core:trailing_bytes", 0);
    MemorySegment samples =
        withoutHeaders(Segments.slice(dataset, 0, length), channels * type.bytes());
    DataArray signal = type.signal(samples, (int) channels);
    JsonNode rate = global.path("core:sample_rate");
    return Contents.signal(
            signal,
            rate.asDouble(0) > 0 ? OptionalDouble.of(rate.asDouble(0)) : OptionalDouble.empty())
        .annotated(annotations(signal.shape().get(0)));
  }

  /** The samples alone, where other bytes stand before captures. */
  private MemorySegment withoutHeaders(MemorySegment dataset, long instantBytes)
      throws IOException {
    List<MemorySegment> runs = new ArrayList<>();
    MemorySegment rest = dataset;
    long instant = 0;
    for (JsonNode capture : root.path("captures")) {
      long header = count(capture, "core:header_bytes", 0);
      if (header > 0) {
        long start = start(capture);
        long before = Math.clamp(start - instant, -1, Integer.MAX_VALUE) * instantBytes;
        if (before != 0) {
          runs.add(Segments.slice(rest, 0, before));
        }
        rest = rest.asSlice(before + Segments.slice(rest, before, header).byteSize());
        instant = start;
      }
    }
    if (runs.isEmpty()) {
      return rest;
    }
    runs.add(rest);
    MemorySegment joined = Storage.allocate(runs.stream().mapToLong(MemorySegment::byteSize).sum());
    long at = 0;
    for (MemorySegment run : runs) {
      joined.asSlice(at).copyFrom(run);
      at += run.byteSize();
    }
    return joined;
  }

  private List<Annotation> annotations(int instants) {
    List<Annotation> annotations = new ArrayList<>();
    for (JsonNode annotation : root.path("annotations")) {
      Optional<String> label =
          text(annotation, "core:label").or(() -> text(annotation, "core:description"));
      long start = start(annotation);
      long end =
          annotation.has("core:sample_count")
              ? start + count(annotation, "core:sample_count", 0)
              : endOfCapture(start);
      int from = Math.clamp(start, 0, instants);
      int to = Math.clamp(end, 0, instants);
      if (label.isPresent() && from < to) {
        annotations.add(new Annotation(from, to, label.get()));
      }
    }
    return annotations;
  }

  private long endOfCapture(long instant) {
    return root.path("captures")
        .valueStream()
        .mapToLong(this::start)
        .filter(start -> start > instant)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Indices count from the start of a series of files, of which this may be a later one. */
  private long start(JsonNode segment) {
    long offset = count(global, "core:offset", 0);
    return count(segment, "core:sample_start", offset) - offset;
  }

  private static Optional<String> text(JsonNode object, String key) {
    return object.path(key).isString()
        ? Optional.of(object.path(key).stringValue())
        : Optional.empty();
  }

  private static long count(JsonNode object, String key, long absent) {
    JsonNode value = object.path(key);
    if (value.isMissingNode()) {
      return absent;
    }
    long count = value.canConvertToExactIntegral() ? value.asLong(-1) : -1;
    if (count < 0 || count > 1L << 60) {
      throw new ArgandException(key + " must be a whole number, and not negative");
    }
    return count;
  }

  static void write(Contents data, OutputStream out) throws IOException {
    DataArray signal = SampleType.recording(data);
    String type = signal.domain() == Domain.REAL ? "rf" : "cf";
    ObjectNode root = JsonMapper.shared().createObjectNode();
    ObjectNode global = root.putObject("global");
    global.put("core:datatype", type + 8 * signal.precision().bytes() + "_le");
    global.put("core:version", "1.2.0").put("core:num_channels", signal.shape().get(1));
    data.sampleRate().ifPresent(rate -> global.put("core:sample_rate", rate));
    root.putArray("captures").addObject().put("core:sample_start", 0);
    root.putArray("annotations");
    out.write(JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(root));
  }
}
