package dev.argand.io.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Doubles;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.internal.Json;
import dev.argand.io.Contents;
import dev.argand.io.Contents.SignalMetadata;
import dev.argand.io.Contents.SignalMetadata.Annotation;
import dev.argand.io.Contents.SignalMetadata.Capture;
import dev.argand.io.DataArray;
import dev.argand.io.internal.Segments;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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

  private final Map<?, ?> global;
  private final List<Map<?, ?>> captures;
  private final List<Map<?, ?>> annotations;

  /** The index of the first sample, in a series of files of which this may be a later one. */
  private final long offset;

  /** What the captures count from: some writers start them at 0 whatever the offset. */
  private final long captureOffset;

  SigmfJson(MemorySegment json) {
    Map<?, ?> root = parse(json);
    global = object(root.get("global"));
    captures =
        objects(root, "captures").stream()
            .sorted(Comparator.comparingLong(capture -> count(capture, START, 0)))
            .toList();
    annotations = objects(root, "annotations");
    offset = count(global, "core:offset", 0);
    captureOffset = !captures.isEmpty() && count(captures.getFirst(), START, 0) == 0 ? 0 : offset;
  }

  private static Map<?, ?> parse(MemorySegment json) {
    if (json.byteSize() > MAX_BYTES) {
      throw new ArgandException("the metadata is over the limit of " + (MAX_BYTES >> 20) + " MB");
    }
    try {
      return object(Json.parse(json.toArray(ValueLayout.JAVA_BYTE)));
    } catch (ArgandException fault) {
      throw new ArgandException("the metadata is " + fault.getMessage(), fault);
    }
  }

  private static Map<?, ?> object(@Nullable Object value) {
    return value instanceof Map<?, ?> object ? object : Map.of();
  }

  private static List<Map<?, ?>> objects(Map<?, ?> parent, String key) {
    return parent.get(key) instanceof List<?> items
        ? items.stream().<Map<?, ?>>map(SigmfJson::object).toList()
        : List.of();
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
    for (Map<?, ?> extension : objects(global, "core:extensions")) {
      String name = text(extension, "name").orElse("");
      if ("false".equals(String.valueOf(extension.get("optional")))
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
    for (Map<?, ?> capture : captures) {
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
    for (Map<?, ?> capture : captures) {
      long start = start(capture, captureOffset);
      OptionalDouble frequency = number(capture, FREQUENCY);
      long lost = count(capture, GLOBAL_INDEX, start + lead) - start - lead;
      lead += lost;
      if (continuous.isEmpty() || start == 0) {
        continuous.clear();
        continuous.add(new Capture(0, frequency, 0));
        lead = capture.containsKey(GLOBAL_INDEX) ? lead : captureOffset;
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
    for (Map<?, ?> annotation : annotations) {
      String label = (hasLabels ? label(annotation) : text(annotation, "core:comment")).orElse("");
      long start = start(annotation, offset);
      long end =
          annotation.containsKey(COUNT)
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

  private static Optional<String> label(Map<?, ?> annotation) {
    return text(annotation, LABEL).or(() -> text(annotation, "core:description"));
  }

  private static Map<String, Object> details(Map<?, ?> annotation) {
    Map<String, Object> details = new HashMap<>();
    annotation.forEach((name, value) -> {
      String key = name.toString();
      boolean isDetail = key.startsWith("core:") && !List.of(START, COUNT, LABEL).contains(key);
      if (isDetail && (value instanceof Number || value instanceof String)) {
        details.put(key, value);
      }
    });
    return details;
  }

  /** The instant of this file at which a capture or an annotation starts. */
  private static long start(Map<?, ?> segment, long first) {
    long index = count(segment, START, first);
    if (index < first) {
      throw new ArgandException(
          "%s %d is below core:offset %d, so it is unclear what the indices count from; if they count from this file's first sample, remove core:offset"
              .formatted(START, index, first));
    }
    return index - first;
  }

  private static Optional<String> text(Map<?, ?> object, String key) {
    return object.get(key) instanceof String text ? Optional.of(text) : Optional.empty();
  }

  /** Some writers put a number in quotes. */
  private static OptionalDouble number(Map<?, ?> object, String key) {
    Double value = Doubles.tryParse(String.valueOf(object.get(key)).strip());
    return value != null && Double.isFinite(value)
        ? OptionalDouble.of(value)
        : OptionalDouble.empty();
  }

  private static long count(Map<?, ?> object, String key, long absent) {
    long count =
        switch (object.get(key)) {
          case null -> absent;
          case Long whole -> whole;
          case Double number when number == Math.rint(number) -> number.longValue();
          default -> -1;
        };
    if (object.containsKey(key) && (count < 0 || count > 1L << 61)) {
      throw new ArgandException(key + " must be a whole number, and not negative");
    }
    return count;
  }

  static void write(Contents data, OutputStream out) throws IOException {
    DataArray signal = SampleType.recording(data);
    String type = signal.domain() == Domain.REAL ? "rf" : "cf";
    Map<String, Object> global = new LinkedHashMap<>();
    global.put("core:datatype", type + 8 * signal.precision().bytes() + "_le");
    global.put("core:version", "1.2.0");
    global.put("core:num_channels", signal.shape().get(1));
    data.sampleRate().ifPresent(rate -> global.put("core:sample_rate", rate));
    Map<String, Object> root =
        ImmutableMap.of(
            "global", global,
            "captures", written(data.metadata().captures()),
            "annotations", written(data.metadata().annotations(), signal.shape().get(0)));
    out.write(Json.printIndented(root).getBytes(UTF_8));
  }

  private static List<Map<String, Object>> written(List<Capture> captures) {
    List<Map<String, Object>> list = new ArrayList<>();
    long lost = 0;
    for (Capture capture : captures) {
      Map<String, Object> written = new LinkedHashMap<>(Map.of(START, capture.from()));
      capture.frequency().ifPresent(hertz -> written.put(FREQUENCY, hertz));
      lost += capture.lost();
      if (lost > 0) {
        written.put(GLOBAL_INDEX, capture.from() + lost);
      }
      list.add(written);
    }
    return list.isEmpty() ? List.of(Map.of(START, 0)) : list;
  }

  private static List<Map<String, Object>> written(List<Annotation> annotations, int instants) {
    return annotations.stream()
        .filter(annotation -> annotation.from() < instants)
        .sorted(Comparator.comparingInt(Annotation::from))
        .map(annotation -> {
          Map<String, Object> written = new LinkedHashMap<>(Map.of(START, annotation.from()));
          written.put(COUNT, Math.min(annotation.to(), instants) - annotation.from());
          if (!annotation.label().isEmpty()) {
            written.put(LABEL, annotation.label());
          }
          written.putAll(new TreeMap<>(annotation.details()));
          return written;
        })
        .toList();
  }
}
