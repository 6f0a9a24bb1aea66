package dev.argand.plugin.vector;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** How much second-level cache one processor has to itself. */
final class CacheSize {
  /** What most processors have, for systems that do not say. */
  private static final int USUAL_KIB = 512;

  private static final int OF_MACHINE = read(Path.of("/sys/devices/system/cpu/cpu0/cache/index2"));

  private CacheSize() {}

  /** The size that the property {@code argand.cache} gives, or else the machine's. */
  static int kib() {
    return Math.clamp(Integer.getInteger("argand.cache", OF_MACHINE), 1, 1 << 20);
  }

  /** From the folder in which Linux describes a cache, which several processors may share. */
  static int read(Path folder) {
    try {
      if (!Files.readString(folder.resolve("level")).strip().equals("2")) {
        return USUAL_KIB;
      }
      int kib = Integer.parseInt(Files.readString(folder.resolve("size")).strip().replace("K", ""));
      int sharers = 0;
      for (char digit : Files.readString(folder.resolve("shared_cpu_map")).toCharArray()) {
        sharers += Integer.bitCount(Math.max(0, Character.digit(digit, 16)));
      }
      return kib > 0 && sharers > 0 ? kib / sharers : USUAL_KIB;
    } catch (IOException | NumberFormatException unknown) {
      return USUAL_KIB;
    }
  }
}
