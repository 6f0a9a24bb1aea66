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
    try {
      SubmitCommand job = SubmitCommand.parse(arguments);
      try (SparkSession spark = SparkSession.builder().getOrCreate()) {
        Stages.unwrapping(() -> {
          job.run(spark);
          return job;
        });
      }
      return;
    } catch (ParameterException fault) {
      LOG.error(
          "{}\n{}",
          fault.getMessage(),
          fault.getCommandLine().getUsageMessage(CommandLine.Help.Ansi.OFF));
    } catch (ArgandException fault) {
      LOG.error("{}", fault.message(Stages::advice));
    } catch (Exception thrown) { // Scala does not declare its checked exceptions.
      // These two are how Spark refuses a table, and an unknown format.
      if (!(thrown instanceof AnalysisException || thrown instanceof ClassNotFoundException)) {
        throw thrown;
      }
      LOG.error("{}", thrown.getMessage());
    }
    System.exit(2);
  }
}
