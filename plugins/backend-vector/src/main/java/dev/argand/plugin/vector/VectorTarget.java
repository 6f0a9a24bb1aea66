package dev.argand.plugin.vector;

import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.FourierStage;
import dev.argand.compiler.loop.Lookup;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.Transposition;
import dev.argand.core.Precision;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.KernelCache;
import dev.argand.plugin.vector.codegen.Species;
import dev.argand.plugin.vector.fourier.FourierTask;
import dev.argand.plugin.vector.gemm.DotProductTask;
import dev.argand.plugin.vector.gemm.GemmTask;
import dev.argand.plugin.vector.gemm.GemvTask;
import dev.argand.plugin.vector.gemm.PackTask;
import dev.argand.plugin.vector.gemm.RegisterBlock;
import dev.argand.plugin.vector.loop.Elementary;
import dev.argand.plugin.vector.loop.LoopTask;
import dev.argand.plugin.vector.loop.RowLookupTask;
import dev.argand.plugin.vector.loop.TransposeTask;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Binds statements to kernels.
 *
 * @param kernels all that its tasks use
 */
record VectorTarget(Species species, int cached, Set<Kernel> kernels) implements CpuTarget.Simd {
  VectorTarget(Species species) {
    this(
        species,
        (CacheSize.kib() << 10) / species.precision().bytes(),
        ConcurrentHashMap.newKeySet());
  }

  @Override
  public Precision precision() {
    return species.precision();
  }

  @Override
  public int lanes() {
    return species.lanes();
  }

  @Override
  public int budget() {
    return 180;
  }

  @Override
  public int block(int rows, int columns) {
    return RegisterBlock.rowsFor(rows, columns, species);
  }

  @Override
  public Task bind(Loop loop) {
    return KernelCache.collecting(
        kernels,
        () ->
            Transposition.of(loop, lanes())
                .<Task>map(axes -> new TransposeTask(loop, axes, species))
                .orElseGet(() -> new LoopTask(Elementary.of(species).expand(loop), species)));
  }

  @Override
  public Task bind(Product product) {
    return KernelCache.collecting(
        kernels,
        () ->
            switch (product.form()) {
              case Product.Gemm form -> new GemmTask(product, form, species);
              case Product.Gemv form -> new GemvTask(product, form, species);
              default -> new DotProductTask(product, species);
            });
  }

  @Override
  public Task bind(Pack pack) {
    return KernelCache.collecting(kernels, () -> new PackTask(pack, species));
  }

  @Override
  public Task bind(FourierStage stage) {
    return KernelCache.collecting(kernels, () -> new FourierTask(stage, species));
  }

  @Override
  public Optional<Task> bind(Lookup lookup) {
    return KernelCache.collecting(kernels, () -> RowLookupTask.of(lookup, species));
  }

  @Override
  public boolean isWarming() {
    return Kernel.isWarming();
  }

  @Override
  public void warmUp() {
    Kernel.warmUp(kernels);
  }
}
