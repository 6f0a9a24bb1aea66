package dev.argand.plugin.vector.codegen;

import com.google.common.cache.CacheBuilder;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Gives equal specs one kernel, so that all plans of a process share its compiled code. */
public final class KernelCache {
  private record Key(Kernel.Spec spec, Tier tier) {}

  private static final Map<Key, Kernel> CACHE =
      CacheBuilder.newBuilder().maximumSize(2048).<Key, Kernel>build().asMap();

  private static final ScopedValue<Set<Kernel>> USED = ScopedValue.newInstance();

  private KernelCache() {}

  public static Kernel of(Kernel.Spec spec) {
    Kernel kernel =
        CACHE.computeIfAbsent(new Key(spec, Tier.chosen()), key -> new Kernel(spec, key.tier));
    if (USED.isBound()) {
      USED.get().add(kernel);
    }
    return kernel;
  }

  /** Makes a task, and adds the kernels that it asks for to a set. */
  public static <T> T collecting(Set<Kernel> used, Supplier<T> task) {
    return ScopedValue.where(USED, used).call(task::get);
  }
}
