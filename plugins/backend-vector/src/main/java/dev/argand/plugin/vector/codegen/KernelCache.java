package dev.argand.plugin.vector.codegen;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import com.google.common.cache.CacheBuilder;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.Map;

/**
 * Turns specs into hidden classes. Each kernel is one flat method, because the JIT compiler boxes
 * vectors that cross a call it does not inline.
 */
public final class KernelCache {
  private static final ClassDesc INTS = CD_int.arrayType();
  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(CD_void, CD_Object, CD_Object, CD_Object, CD_Object, INTS, INTS, INTS);
  private static final Map<Kernel.Spec, Kernel> CACHE =
      CacheBuilder.newBuilder().maximumSize(2048).<Kernel.Spec, Kernel>build().asMap();

  private KernelCache() {}

  public static Kernel of(Kernel.Spec spec) {
    return CACHE.computeIfAbsent(spec, KernelCache::define);
  }

  private static Kernel define(Kernel.Spec spec) {
    String name = spec.name();
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of(KernelCache.class.getPackageName(), name),
                type ->
                    type.withFlags(ClassFile.ACC_FINAL)
                        .withInterfaceSymbols(ClassDesc.of(Kernel.Code.class.getName()))
                        .withMethodBody(
                            INIT_NAME,
                            MTD_void,
                            ClassFile.ACC_PUBLIC,
                            code ->
                                code.aload(0)
                                    .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                    .return_())
                        .withMethodBody(
                            "run",
                            RUN,
                            ClassFile.ACC_PUBLIC,
                            code -> {
                              Emitter emitter = new Emitter(code, spec.species());
                              emitter.returnIfNoArguments();
                              spec.emit(emitter);
                              code.return_();
                            }));
    try {
      return new Kernel(
          name,
          (Kernel.Code)
              MethodHandles.lookup()
                  .defineHiddenClass(bytes, true)
                  .lookupClass()
                  .getConstructor()
                  .newInstance());
    } catch (ReflectiveOperationException fault) {
      throw new LinkageError("cannot load a generated kernel", fault);
    }
  }
}
