package dev.argand.io.format;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.SignalMetadata;
import dev.argand.io.SignalMetadata.Annotation;
import dev.argand.io.SignalMetadata.Capture;
import dev.argand.io.internal.Segments;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON of a SigMF recording, which says how to read its samples. */
final class SigmfJson {
  private static final int MAX_BYTES = 64 << 20;
  private static final int MAX_CHANNELS = 1 << 20;
  private static final String START = "core:sample_start";
  private static final String COUNT = "core:sample_count";
  private static final String LABEL = "core:label";
  private static final String FREQUENCY = "core:frequency";
  private static final String GLOBAL_INDEX = "core:global_index";

  /** The published extensions that only describe a signal, and leave its samples as they are. */
  private static final Pattern DESCRIPTIVE_EXTENSION =
      Pattern.compile("core|adsb|antenna|capture_details|signal|spatial|traceability|wifi");

  private final JsonNode global;
  private final List<JsonNode> captures;
  private final List<JsonNode> annotations;

  /** The index of the first sample, in a series of files of which this may be a later one. */
  private final long offset;

  /** What the captures count from: some writers start them at 0 whatever the offset. */
  private final long captureOffset;

  SigmfJson(MemorySegment json) {
    JsonNode root = parse(json);
    global = root.path("global");
    captures =
        root.path("captures")
            .valueStream()
            .sorted(Comparator.comparingLong(capture -> count(capture, START, 0)))
            .toList();
    annotations = root.path("annotations").valueStream().toList();
    offset = count(global, "core:offset", 0);
    captureOffset = !captures.isEmpty() && count(captures.getFirst(), START, 0) == 0 ? 0 : offset;
  }

  private static JsonNode parse(MemorySegment json) {
    if (json.byteSize() > MAX_BYTES) {
      throw new ArgandException("the metadata is over the limit of " + (MAX_BYTES >> 20) + " MB");
    }
    try {
      return JsonMapper.shared().readTree(json.toArray(ValueLayout.JAVA_BYTE));
    } catch (JacksonException e) {
      String line = e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
      throw new ArgandException(line + "the metadata is not JSON: " + e.getOriginalMessage(), e);
    }
  }

  /** The name of the samples' file, if it is not the usual one. */
  Optional<String> dataset() {
    Optional<String> name = text(global, "core:dataset");
    if (name.isPresent() && !name.get().matches("[^/\\\\:\\x00]+")) {
      throw new ArgandException("core:dataset must name a file beside the metadata");
    }
    return name;
  }

  Contents read(MemorySegment dataset) throws IOException {
    requireKnownExtensions();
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
    text(global, "core:sha512").ifPresent(digest -> requireDigest(dataset, digest));
    int instants = signal.shape().get(0);
    List<Capture> continuous = continuousCaptures(instants);
    OptionalDouble rate =
        number(global, "core:sample_rate").stream().filter(r -> r > 0).findFirst();
    return Contents.signal(
        signal, new SignalMetadata(rate, continuous, annotations(continuous, instants)));
  }

  private void requireKnownExtensions() {
    for (JsonNode extension : global.path("core:extensions")) {
      String name = text(extension, "name").orElse("");
      if (!extension.path("optional").asBoolean(true)
          && !DESCRIPTIVE_EXTENSION.matcher(name).matches()) {
        throw new ArgandException(
            "it needs the SigMF extension '%s', which is not supported; if the samples are as core:datatype says, set its \"optional\" to true"
                .formatted(name));
      }
    }
  }

  private static void requireDigest(MemorySegment dataset, String digest) {
    Hasher hasher = Hashing.sha512().newHasher();
    Segments.forEachBlock(dataset, (block, count) -> hasher.putBytes(block, 0, count));
    if (!hasher.hash().toString().equalsIgnoreCase(digest)) {
      throw new ArgandException(
          "the samples do not match their checksum, core:sha512; if they were changed on purpose, remove it");
    }
  }

  /** The samples alone, where other bytes stand before captures. */
  private MemorySegment withoutHeaders(MemorySegment dataset, long instantBytes)
      throws IOException {
    List<MemorySegment> runs = new ArrayList<>();
    MemorySegment rest = dataset;
    long instant = 0;
    for (JsonNode capture : captures) {
      long header = count(capture, "core:header_bytes", 0);
      if (header > 0) {
        long start = start(capture, captureOffset);
        long before = Math.min(start - instant, Integer.MAX_VALUE) * instantBytes;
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

  /** The captures, less those that just go on from the one before. */
  private List<Capture> continuousCaptures(int instants) {
    List<Capture> continuous = new ArrayList<>();
    // How far the source's count of samples is ahead of the file's; it grows with each loss.
    long lead = 0;
    for (JsonNode capture : captures) {
      long start = start(capture, captureOffset);
      OptionalDouble frequency = number(capture, FREQUENCY);
      long lost = count(capture, GLOBAL_INDEX, start + lead) - start - lead;
      lead += lost;
      if (continuous.isEmpty() || start == 0) {
        continuous.clear();
        continuous.add(new Capture(0, frequency, 0));
        lead = capture.has(GLOBAL_INDEX) ? lead : captureOffset;
      } else if (start < instants && start > continuous.getLast().from()) {
        OptionalDouble before = continuous.getLast().frequency();
        OptionalDouble now = frequency.isPresent() ? frequency : before;
        if (lost != 0 || !now.equals(before)) {
          continuous.add(new Capture((int) start, now, Math.max(0, lost)));
        }
      }
    }
    return continuous;
  }

  /** The annotations, each cut where it runs from one continuous capture into the next. */
  private List<Annotation> annotations(List<Capture> continuous, int instants) {
    NavigableSet<Long> captureStarts = new TreeSet<>();
    captures.forEach(capture -> captureStarts.add(start(capture, captureOffset)));
    NavigableSet<Integer> breaks = new TreeSet<>(continuous.stream().map(Capture::from).toList());
    // Beside labels, a comment is a remark and no class.
    boolean hasLabels = annotations.stream().anyMatch(each -> label(each).isPresent());
    List<Annotation> found = new ArrayList<>();
    for (JsonNode annotation : annotations) {
      String label = (hasLabels ? label(annotation) : text(annotation, "core:comment")).orElse("");
      long start = start(annotation, offset);
      long end =
          annotation.has(COUNT)
              ? start + count(annotation, COUNT, 0)
              : Objects.requireNonNullElse(captureStarts.higher(start), Long.MAX_VALUE);
      int from = Math.clamp(start, 0, instants);
      int to = Math.clamp(end, 0, instants);
      Map<String, Object> details = details(annotation);
      for (int cut : breaks.subSet(from, false, to, false)) {
        found.add(new Annotation(from, cut, label, details));
        from = cut;
      }
      found.add(new Annotation(from, to, label, details));
    }
    return found;
  }

  private static Optional<String> label(JsonNode annotation) {
    return text(annotation, LABEL).or(() -> text(annotation, "core:description"));
  }

  private static Map<String, Object> details(JsonNode annotation) {
    Map<String, Object> details = new HashMap<>();
    annotation.forEachEntry((key, value) -> {
      boolean isDetail = key.startsWith("core:") && !List.of(START, COUNT, LABEL).contains(key);
      if (isDetail && (value.isNumber() || value.isString())) {
        details.put(key, value.isNumber() ? value.numberValue() : value.stringValue());
      }
    });
    return details;
  }

  /** The instant of this file at which a capture or an annotation starts. */
  private static long start(JsonNode segment, long first) {
    long index = count(segment, START, first);
    if (index < first) {
      throw new ArgandException(
          "%s %d is below core:offset %d, so it is unclear what the indices count from; if they count from this file's first sample, remove core:offset"
              .formatted(START, index, first));
    }
    return index - first;
  }

  private static Optional<String> text(JsonNode object, String key) {
    return object.path(key).stringValueOpt();
  }

  private static OptionalDouble number(JsonNode object, String key) {
    double value = object.path(key).isNull() ? Double.NaN : object.path(key).asDouble(Double.NaN);
    return Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
  }

  private static long count(JsonNode object, String key, long absent) {
    JsonNode value = object.path(key);
    if (value.isMissingNode()) {
      return absent;
    }
    long count = value.canConvertToExactIntegral() ? value.asLong(-1) : -1;
    if (count < 0 || count > 1L << 61) {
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
    writeCaptures(data.metadata().captures(), root.putArray("captures"));
    writeAnnotations(
        data.metadata().annotations(), signal.shape().get(0), root.putArray("annotations"));
    out.write(JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(root));
  }

  private static void writeCaptures(List<Capture> captures, ArrayNode list) {
    if (captures.isEmpty()) {
      list.addObject().put(START, 0);
    }
    long lost = 0;
    for (Capture capture : captures) {
      ObjectNode written = list.addObject().put(START, capture.from());
      capture.frequency().ifPresent(hertz -> written.put(FREQUENCY, hertz));
      lost += capture.lost();
      if (lost > 0) {
        written.put(GLOBAL_INDEX, capture.from() + lost);
      }
    }
  }

  private static void writeAnnotations(List<Annotation> annotations, int instants, ArrayNode list) {
    annotations.stream()
        .filter(annotation -> annotation.from() < instants)
        .sorted(Comparator.comparingInt(Annotation::from))
        .forEach(annotation -> {
          ObjectNode written = list.addObject().put(START, annotation.from());
          written.put(COUNT, Math.min(annotation.to(), instants) - annotation.from());
          if (!annotation.label().isEmpty()) {
            written.put(LABEL, annotation.label());
          }
          new TreeMap<>(annotation.details()).forEach(written::putPOJO);
        });
  }
}
