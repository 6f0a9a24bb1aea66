package dev.argand.plugin.vector.codegen;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.argand.plugin.vector.machine.VectorModule;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;

/**
 * A spec as a hidden class. It has one flat method, because the JIT compiler boxes vectors that
 * cross a call it does not inline.
 *
 * @param rehearsal calls the code on scratch data
 */
record GeneratedCode(Kernel.Code code, Runnable rehearsal) {
  private static final ClassDesc INTS = CD_int.arrayType();
  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(CD_void, CD_Object, CD_Object, CD_Object, CD_Object, INTS, INTS, INTS);
  private static final int[] NO_ARGUMENTS = {};

  // With three callees at one call, HotSpot inlines none. A copy of the kernel inlined there would
  // pass for the kernel itself being compiled.
  private static final Kernel.Code DECOY = (_, _, _, _, _, _, _) -> {};
  private static final Kernel.Code OTHER_DECOY = (_, _, _, _, _, _, _) -> {};

  static GeneratedCode of(Kernel.Spec spec) {
    VectorModule.load();
    ClassDesc name = ClassDesc.of(GeneratedCode.class.getPackageName(), spec.name());
    Rehearsal rehearsal = new Rehearsal(spec);
    LanePatterns patterns = new LanePatterns(name, spec.species());
    byte[] bytes =
        ClassFile.of()
            .build(
                name,
                type -> {
                  type.withFlags(ClassFile.ACC_FINAL)
                      .withInterfaceSymbols(ClassDesc.of(Kernel.Code.class.getName()))
                      .withMethodBody(
                          INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, GeneratedCode::construct)
                      .withMethodBody(
                          "run",
                          RUN,
                          ClassFile.ACC_PUBLIC,
                          code -> {
                            returnIfNoArguments(code);
                            spec.emit(
                                new BytecodeEmitter(code, spec.species(), rehearsal, patterns));
                            code.return_();
                          });
                  patterns.declareIn(type);
                });
    try {
      Kernel.Code code =
          (Kernel.Code)
              MethodHandles.lookup()
                  .defineHiddenClass(bytes, true)
                  .lookupClass()
                  .getConstructor()
                  .newInstance();
      return new GeneratedCode(code, rehearsal.on(code));
    } catch (ReflectiveOperationException fault) {
      throw new LinkageError("cannot load a generated kernel", fault);
    }
  }

  private static void construct(CodeBuilder code) {
    code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_();
  }

  private static void returnIfNoArguments(CodeBuilder code) {
    code.aload(code.parameterSlot(RUN.parameterCount() - 1))
        .arraylength()
        .ifThen(
            Opcode.IFEQ,
            empty -> empty.new_(CD_Object).invokespecial(CD_Object, INIT_NAME, MTD_void).return_());
  }

  /**
   * Calls that do no work, but count toward compilation. Each makes one useless object until the
   * optimising compiler, which alone removes such objects, has compiled the method.
   */
  void callEmpty(int times) {
    for (int call = 0; call < 3 * times; call++) {
      Kernel.Code callee = call % 3 == 0 ? code : call % 3 == 1 ? DECOY : OTHER_DECOY;
      callee.run(this, this, this, this, NO_ARGUMENTS, NO_ARGUMENTS, NO_ARGUMENTS);
    }
  }
}
