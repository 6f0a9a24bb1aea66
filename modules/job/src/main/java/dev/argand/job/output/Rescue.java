package dev.argand.job.output;

import dev.argand.core.ArgandException;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import dev.argand.train.DivergedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Keeps the weights of a run that diverged, or whose output cannot be written. */
public final class Rescue {
  private Rescue() {}

  /**
   * Saves a network. If that fails, it goes to the temporary folder, which is often on another
   * disk, and the fault says where.
   */
  public static void save(Network network, ModelOutput out) {
    try {
      out.save(network);
    } catch (ArgandException fault) {
      throw spareCopy(network)
          .map(copy -> new ArgandException(fault.getMessage() + ". The model is in " + copy, fault))
          .orElse(fault);
    }
  }

  private static Optional<Path> spareCopy(Network network) {
    try {
      Path file = Files.createTempFile("argand-", ".safetensors");
      SavedModels.save(network, file);
      return Optional.of(file);
    } catch (IOException | ArgandException _) {
      return Optional.empty();
    }
  }

  /**
   * Saves a diverged run's last good weights, and gives the fault that says where. They take a free
   * name, since a failed run must not displace a model that may be good.
   */
  public static ArgandException lastGood(DivergedException fault, ModelOutput out) {
    ModelOutput free = out;
    while (free.exists()) {
      free = free.tagged("last-good");
    }
    String outcome = "The last good weights are in " + free;
    try {
      save(fault.lastGood(), free);
    } catch (ArgandException unsaved) {
      outcome = "As for the last good weights, " + unsaved.getMessage();
    }
    return new ArgandException(fault.getMessage() + ". " + outcome, fault);
  }
}
