package dev.argand.plugin.vector.machine;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;

/**
 * What this JVM and processor offer to vector code. It asks HotSpot's options, since a short run
 * never needs to load the Vector API.
 *
 * @param obstacle why vector code cannot run here
 * @param vectorBytes the size of a vector, if it can
 */
public record Machine(Optional<String> obstacle, int vectorBytes) {
  public static final Machine THIS = examine();

  private static Machine unfit(String obstacle) {
    return new Machine(Optional.of(obstacle), 0);
  }

  private static Machine examine() {
    if (!VectorModule.isAvailable()) {
      return unfit(
          "the Vector API is not loaded; start Java with --add-modules jdk.incubator.vector");
    }
    try {
      HotSpotDiagnosticMXBean vm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      if (!isSet(vm, "UseCompiler")
          || System.getProperty("java.vm.info", "").contains("emulated-client")
          || (isSet(vm, "TieredCompilation") && number(vm, "TieredStopAtLevel") < 4)) {
        return unfit(
            "the optimising compiler (C2) is off, and vector code is very slow without it");
      }
      if (!isSet(vm, "UseFMA")) {
        return unfit("the processor has no fused multiply-add, or it is switched off");
      }
      int bytes = vectorBytes(vm);
      return bytes < 16
          ? unfit("the processor's vectors are narrower than 128 bits")
          : new Machine(Optional.empty(), bytes);
    } catch (IllegalArgumentException notHotSpot) {
      return unfit("this JVM is not HotSpot, whose compiler the kernels rely on");
    }
  }

  /** Kernels also work on integers, whose vectors were no wider than 128 bits before AVX2. */
  private static int vectorBytes(HotSpotDiagnosticMXBean vm) {
    boolean isX86 = List.of("amd64", "x86_64").contains(System.getProperty("os.arch", ""));
    int widest = isX86 && number(vm, "UseAVX") < 2 ? 16 : 64;
    return Integer.highestOneBit(Math.min(widest, number(vm, "MaxVectorSize")));
  }

  private static boolean isSet(HotSpotDiagnosticMXBean vm, String option) {
    return Boolean.parseBoolean(vm.getVMOption(option).getValue());
  }

  private static int number(HotSpotDiagnosticMXBean vm, String option) {
    return Integer.parseInt(vm.getVMOption(option).getValue());
  }
}
