package dev.argand.plugin.vector;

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
 * Turns recipes into hidden classes. Each kernel is one flat method, because the JIT compiler boxes
 * vectors that cross a call it does not inline.
 */
final class Kernels {
  private static final ClassDesc INTS = CD_int.arrayType();
  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(CD_void, CD_Object, CD_Object, CD_Object, CD_Object, INTS, INTS, INTS);
  private static final Map<Kernel.Recipe, Kernel> CACHE =
      CacheBuilder.newBuilder().maximumSize(2048).<Kernel.Recipe, Kernel>build().asMap();

  private Kernels() {}

  static Kernel of(Kernel.Recipe recipe) {
    return CACHE.computeIfAbsent(recipe, Kernels::define);
  }

  private static Kernel define(Kernel.Recipe recipe) {
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of(recipe.getClass().getName() + "Kernel"),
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
                              Emitter emitter = new Emitter(code, recipe.species());
                              emitter.returnIfNoArguments();
                              recipe.emit(emitter);
                              code.return_();
                            }));
    try {
      return new Kernel(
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
