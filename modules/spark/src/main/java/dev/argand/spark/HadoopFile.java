package dev.argand.spark;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.internal.AtomicFile;
import dev.argand.job.output.ModelOutput;
import dev.argand.job.output.Outputs;
import dev.argand.nn.Network;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A name on any file system that Spark can use: of one small file, or of a table's folder. */
final class HadoopFile implements ModelOutput {
  private static final Logger LOG = LoggerFactory.getLogger(HadoopFile.class);

  /** What Spark's writers put in a table's folder: parts, markers and partitions. */
  private static final Pattern OF_A_TABLE = Pattern.compile("(part-|[_.]|.+=).*");

  private final Configuration hadoop;
  private final Path path;
  private final IfExists policy;

  HadoopFile(SparkSession spark, String path) {
    this(spark, path, IfExists.BACK_UP);
  }

  HadoopFile(SparkSession spark, String path, IfExists policy) {
    this(Stages.context(spark).hadoopConfiguration(), new Path(path), policy);
  }

  HadoopFile(Configuration hadoop, Path path, IfExists policy) {
    this.hadoop = hadoop;
    this.path = path;
    this.policy = policy;
  }

  /** Hadoop's local checksum files would go stale when another program rewrites the file. */
  private FileSystem files() throws IOException {
    FileSystem files = path.getFileSystem(hadoop);
    return files instanceof LocalFileSystem local ? local.getRaw() : files;
  }

  byte[] read() {
    try (InputStream in = files().open(path)) {
      return in.readAllBytes();
    } catch (FileNotFoundException fault) {
      throw new ArgandException(path + ": there is no such file", fault);
    } catch (IOException fault) {
      throw new ArgandException(path + ": cannot be read: " + fault.getMessage(), fault);
    }
  }

  @Override
  public boolean exists() {
    return writing(files -> files.exists(path));
  }

  @Override
  public HadoopFile tagged(String tag) {
    return new HadoopFile(hadoop, sibling(ModelOutput.withTag(path.getName(), tag)), policy);
  }

  private Path sibling(String name) {
    return new Path(path.getParent(), new Path(null, null, name));
  }

  /** Refuses this output if an input is it, or lies inside it. */
  void requireApartFrom(HadoopFile input) {
    Path own = writing(this::resolved);
    for (Path outer = input.writing(input::resolved); outer != null; outer = outer.getParent()) {
      if (outer.equals(own)) {
        throw new ArgandException(path + " is or holds an input; give the output another name");
      }
    }
  }

  private Path resolved(FileSystem files) throws IOException {
    return files instanceof RawLocalFileSystem local
        ? new Path(local.pathToFile(path).getCanonicalPath())
        : files.makeQualified(path);
  }

  /** Fails, leaving nothing, unless a file could be written here. */
  void requireWritable() {
    writing(files -> {
      if (files.exists(path) && files.getFileStatus(path).isDirectory()) {
        throw new IOException("it is a folder");
      }
      return files.delete(draft(files, new byte[0]), false);
    });
  }

  @Override
  public void save(Network network) {
    write(BroadcastNetwork.bytes(network));
  }

  /** The file appears whole or not at all. */
  void write(byte[] bytes) {
    writing(
            files -> {
              if (files instanceof RawLocalFileSystem local) {
                // Hadoop's local renaming would replace a file that another job has just saved.
                files.mkdirs(files.makeQualified(path).getParent());
                return AtomicFile.write(
                    local.pathToFile(path).toPath(), policy, out -> out.write(bytes));
              }
              boolean unchanged = files.exists(path) && Arrays.equals(read(), bytes);
              return unchanged ? Optional.empty() : moveIn(files, draft(files, bytes));
            })
        .map(Outputs::kept)
        .ifPresent(LOG::warn);
  }

  /** Has a table written to a folder that it is given. An earlier one stays until that is done. */
  void writeTable(Consumer<String> writer) {
    if (!exists()) {
      writer.accept(path.toString());
      return;
    }
    if (!writing(this::holdsOnlyATable)) {
      throw new ArgandException(path + " exists and is not a table; give the output another name");
    }
    Path draft = draftName();
    boolean written = false;
    try {
      writer.accept(draft.toString());
      written = true;
    } finally {
      if (!written) {
        writing(files -> files.delete(draft, true));
      }
    }
    writing(files -> moveIn(files, draft)).map(Outputs::kept).ifPresent(LOG::warn);
  }

  private boolean holdsOnlyATable(FileSystem files) throws IOException {
    return files.getFileStatus(path).isDirectory()
        && Arrays.stream(files.listStatus(path))
            .allMatch(entry -> OF_A_TABLE.matcher(entry.getPath().getName()).matches());
  }

  /** Gives a draft this name, and says where the earlier holder of the name is now. */
  private Optional<Path> moveIn(FileSystem files, Path draft) throws IOException {
    Optional<Path> backup = files.exists(path) ? Optional.of(freeBackup(files)) : Optional.empty();
    if ((backup.isPresent() && !files.rename(path, backup.get())) || !files.rename(draft, path)) {
      throw new IOException("its content is left in " + draft);
    }
    boolean discards = backup.isPresent() && policy == IfExists.OVERWRITE;
    return discards && files.delete(backup.get(), true) ? Optional.empty() : backup;
  }

  private Path freeBackup(FileSystem files) throws IOException {
    for (int number = 1; ; number++) {
      Path backup = sibling(path.getName() + ".~" + number + "~");
      if (!files.exists(backup)) {
        return backup;
      }
    }
  }

  private Path draftName() {
    return sibling(path.getName() + "." + UUID.randomUUID() + ".part");
  }

  private Path draft(FileSystem files, byte[] bytes) throws IOException {
    Path draft = draftName();
    try (OutputStream out = files.create(draft, false)) {
      out.write(bytes);
    }
    return draft;
  }

  private interface Step<T> {
    T on(FileSystem files) throws IOException;
  }

  private <T> T writing(Step<T> step) {
    try {
      return step.on(files());
    } catch (IOException fault) {
      throw new ArgandException(path + ": cannot be written: " + fault.getMessage(), fault);
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
