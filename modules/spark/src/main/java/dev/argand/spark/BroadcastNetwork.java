package dev.argand.spark;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.store.SavedModels;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.spark.SparkFiles;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A network, its plugins' jars and how to run it: sent once to each executor, whose tasks share
 * what it compiles.
 */
final class BroadcastNetwork implements Serializable {
  private static final long serialVersionUID = 1L;

  /** By folder, so that an executor loads each set of jars once. */
  private static final Map<Path, Registry> REGISTRIES = new ConcurrentHashMap<>();

  private final byte[] saved;
  private final TreeMap<String, byte[]> jars;
  private final String backend;
  private final Precision precision;
  private final int threads;
  private transient @Nullable Predictor predictor;

  private BroadcastNetwork(
      byte[] saved, Map<String, byte[]> jars, String backend, Precision precision, int threads) {
    this.saved = saved;
    this.jars = new TreeMap<>(jars);
    this.backend = backend;
    this.precision = precision;
    this.threads = threads;
  }

  static Broadcast<BroadcastNetwork> send(
      Network network, ArgandParams<?> params, SparkSession spark) {
    return Stages.context(spark)
        .broadcast(
            new BroadcastNetwork(
                bytes(network),
                jars(params.getOrDefault(params.plugins())),
                params.getOrDefault(params.backend()),
                Stages.precision(params),
                Stages.taskCpus(spark)));
  }

  static byte[] bytes(Network network) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      SavedModels.save(network, bytes);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  private static Map<String, byte[]> jars(String folder) {
    Map<String, byte[]> jars = new TreeMap<>();
    try (Stream<Path> files = folder.isEmpty() ? Stream.empty() : Files.list(Path.of(folder))) {
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).toList()) {
        jars.put(jar.getFileName().toString(), Files.readAllBytes(jar));
      }
    } catch (IOException fault) {
      throw new ArgandException(
          folder + ": the plugins cannot be read: " + fault.getMessage(), fault);
    }
    return jars;
  }

  /**
   * The backend is named, so an executor that lacks it fails rather than falls back to a slow one.
   */
  synchronized Predictor predictor() {
    if (predictor == null) {
      try {
        Network network = SavedModels.load(new ByteArrayInputStream(saved), registry());
        predictor = network.predictor(new RunSettings(Optional.of(backend), precision, threads));
      } catch (ArgandException fault) {
        throw fault.at("on an executor");
      }
    }
    return predictor;
  }

  private Registry registry() {
    if (jars.isEmpty()) {
      return Registry.load();
    }
    Hasher content = Hashing.sha256().newHasher();
    jars.forEach((name, bytes) -> content.putUnencodedChars(name).putBytes(bytes));
    return REGISTRIES.computeIfAbsent(
        Path.of(SparkFiles.getRootDirectory(), "argand-" + content.hash()), this::unpack);
  }

  private Registry unpack(Path folder) {
    try {
      Files.createDirectories(folder);
      for (Map.Entry<String, byte[]> jar : jars.entrySet()) {
        Files.write(folder.resolve(jar.getKey()), jar.getValue());
      }
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
    return Registry.load(folder);
  }
}
