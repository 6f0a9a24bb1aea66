package dev.argand.spark;

import dev.argand.core.ArgandException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** One small file, on any file system that Spark can use. */
final class Storage {
  private final Configuration hadoop;
  private final Path path;

  Storage(SparkSession spark, String path) {
    this.hadoop = spark.sparkContext().hadoopConfiguration();
    this.path = new Path(path);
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

  /** Fails, leaving nothing, unless {@link #write} could make a new file here. */
  void requireNew() {
    try {
      if (files().exists(path)) {
        throw new ArgandException(path + ": exists already, and is not overwritten");
      }
      files().delete(draft(new byte[0]), false);
    } catch (IOException fault) {
      throw unwritable(fault);
    }
  }

  /** The file appears whole or not at all. */
  void write(byte[] bytes) {
    try {
      Path draft = draft(bytes);
      if (!files().rename(draft, path)) {
        throw new IOException("its content is left in " + draft);
      }
    } catch (IOException fault) {
      throw unwritable(fault);
    }
  }

  private Path draft(byte[] bytes) throws IOException {
    Path draft = path.suffix("." + UUID.randomUUID() + ".part");
    try (OutputStream out = files().create(draft, false)) {
      out.write(bytes);
    }
    return draft;
  }

  private ArgandException unwritable(IOException fault) {
    return new ArgandException(path + ": cannot be written: " + fault.getMessage(), fault);
  }
}
