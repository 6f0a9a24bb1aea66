package dev.argand.plugin.vector;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import jdk.incubator.vector.VectorShape;

/** What this JVM and processor offer to vector code. */
final class Machine {
  static final Optional<String> OBSTACLE = findObstacle();

  private Machine() {}

  static int vectorBytes() {
    return Vectors.BYTES;
  }

  /** Apart from the rest, so that nothing links against the incubator module before it is found. */
  private static final class Vectors {
    static final int BYTES =
        Math.min(512, VectorShape.preferredShape().vectorBitSize()) / Byte.SIZE;
  }

  private static Optional<String> findObstacle() {
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
      return Optional.of(
          "the Vector API is not loaded; start Java with --add-modules jdk.incubator.vector");
    }
    try {
      HotSpotDiagnosticMXBean vm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      if (!isSet(vm, "UseCompiler")
          || System.getProperty("java.vm.info", "").contains("emulated-client")
          || (isSet(vm, "TieredCompilation")
              && Integer.parseInt(vm.getVMOption("TieredStopAtLevel").getValue()) < 4)) {
        return Optional.of(
            "the optimising compiler (C2) is off, and vector code is very slow without it");
      }
      if (!isSet(vm, "UseFMA")) {
        return Optional.of("the processor has no fused multiply-add, or it is switched off");
      }
    } catch (IllegalArgumentException notHotSpot) {
      return Optional.of("this JVM is not HotSpot, whose compiler the kernels rely on");
    }
    return vectorBytes() < 16
        ? Optional.of("the processor's vectors are narrower than 128 bits")
        : Optional.empty();
  }

  private static boolean isSet(HotSpotDiagnosticMXBean vm, String option) {
    return Boolean.parseBoolean(vm.getVMOption(option).getValue());
  }
}
