package dev.argand.job;

import dev.argand.core.internal.Warnings;
import dev.argand.train.Callback;
import java.nio.file.Path;

/** Hears what a job does. As a {@link Callback} it also sees each step and epoch of training. */
public interface JobListener extends Callback {
  /** A line on the job's course: how the data were read, what was saved. By default unheard. */
  default void note(String line) {}

  /**
   * A line that the user should not miss: a file was moved aside, a checkpoint could not be
   * written. By default it is logged.
   */
  default void warn(String line) {
    Warnings.log(JobListener.class, line);
  }

  /** Training was interrupted, and can be resumed from this file. By default it is logged. */
  default void interrupted(Path checkpoint) {
    warn("Interrupted. A job that resumes goes on from " + checkpoint + ".");
  }
}
