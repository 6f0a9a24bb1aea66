package dev.argand.job;

import dev.argand.core.IfExists;
import dev.argand.job.output.ModelOutput;
import dev.argand.job.output.Outputs;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import java.nio.file.Files;
import java.nio.file.Path;

/** A saved model's name on this machine. */
record LocalOutput(Path file, IfExists policy, JobListener listener) implements ModelOutput {
  @Override
  public boolean exists() {
    return Files.exists(file);
  }

  @Override
  public LocalOutput tagged(String tag) {
    String name = ModelOutput.withTag(String.valueOf(file.getFileName()), tag);
    return new LocalOutput(file.resolveSibling(name), policy, listener);
  }

  @Override
  public void save(Network network) {
    SavedModels.save(network, file, policy).map(Outputs::kept).ifPresent(listener::warn);
  }

  /** Where the run that makes this model keeps its state. */
  Path checkpoint() {
    return file.resolveSibling(file.getFileName() + ".checkpoint");
  }

  /** The file that such a run locks. */
  Path lock() {
    return file.resolveSibling(file.getFileName() + ".checkpoint.lock");
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
