package dev.argand.spark;

import dev.argand.core.ArgandException;
import java.io.IOException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * The job for {@code spark-submit}. A fault in what the user gave is logged, and ends it with
 * status 2.
 */
public final class Main {
  private static final Logger LOG = LoggerFactory.getLogger(Main.class);

  private Main() {}

  /** Trains or predicts. */
  public static void main(String[] arguments) throws IOException {
    Job job = new Job();
    CommandLine parser = new CommandLine(job).setCaseInsensitiveEnumValuesAllowed(true);
    try {
      parser.parseArgs(arguments);
      try (SparkSession spark = SparkSession.builder().getOrCreate()) {
        Stages.unwrapping(() -> {
          job.run(spark);
          return job;
        });
      }
      return;
    } catch (ParameterException fault) {
      LOG.error("{}\n{}", fault.getMessage(), parser.getUsageMessage(CommandLine.Help.Ansi.OFF));
    } catch (ArgandException fault) {
      LOG.error("{}", fault.getMessage());
    } catch (Exception thrown) { // Scala does not declare its checked exceptions.
      if (!(thrown instanceof AnalysisException)) {
        throw thrown;
      }
      LOG.error("{}", thrown.getMessage());
    }
    System.exit(2);
  }
}
