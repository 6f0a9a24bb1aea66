package dev.argand.job.output;

import dev.argand.nn.Network;

/** A name under which a network is saved, on any file system. Its text is that name. */
public interface ModelOutput {
  /** Whether something has this name. */
  boolean exists();

  /** The name beside this one that has a tag before its ending. */
  ModelOutput tagged(String tag);

  /** Saves a network, whole or not at all, and tells the user of an earlier file that was kept. */
  void save(Network network);

  /** A file name with a tag before its ending: {@code m.real.safetensors}. */
  static String withTag(String name, String tag) {
    return name.replaceFirst("(\\.[^.]*)?$", "." + tag + "$0");
  }
}
