package dev.argand.plugin.vector.codegen;

import static dev.argand.plugin.vector.codegen.VectorInstructions.MASK;
import static dev.argand.plugin.vector.codegen.VectorInstructions.SHUFFLE;
import static dev.argand.plugin.vector.codegen.VectorInstructions.SPECIES;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.argand.core.Precision;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A kernel's fixed masks and shuffles, as constant fields of its class. */
final class LanePatterns {
  private sealed interface Pattern {
    ClassDesc type();
  }

  private record Mask(long bits) implements Pattern {
    @Override
    public ClassDesc type() {
      return MASK;
    }
  }

  /** For each lane of floats, the one that it takes. */
  private record Shuffle(List<Integer> sources) implements Pattern {
    @Override
    public ClassDesc type() {
      return SHUFFLE;
    }
  }

  private final ClassDesc owner;
  private final Species species;
  private final Species floats;
  private final Map<Pattern, String> fields = new LinkedHashMap<>();

  LanePatterns(ClassDesc owner, Species species) {
    this.owner = owner;
    this.species = species;
    floats = new Species(Precision.SINGLE, species.bytes() / Float.BYTES);
  }

  void pushMask(CodeBuilder code, IntPredicate chosen) {
    long bits = IntStream.range(0, species.lanes()).filter(chosen).map(lane -> 1 << lane).sum();
    push(code, new Mask(bits));
  }

  /** The shuffle is one of floats, of which a double takes two. */
  void pushShuffle(CodeBuilder code, IntUnaryOperator source) {
    int parts = floats.lanes() / species.lanes();
    IntUnaryOperator ofFloat = lane -> source.applyAsInt(lane / parts) * parts + lane % parts;
    push(code, new Shuffle(IntStream.range(0, floats.lanes()).map(ofFloat).boxed().toList()));
  }

  private void push(CodeBuilder code, Pattern pattern) {
    String field = fields.computeIfAbsent(pattern, _ -> "PATTERN_" + fields.size());
    code.getstatic(owner, field, pattern.type());
  }

  /** Adds the fields, once the kernel has been written. */
  void declareIn(ClassBuilder type) {
    fields.forEach((pattern, field) ->
        type.withField(field, pattern.type(), ClassFile.ACC_STATIC | ClassFile.ACC_FINAL));
    type.withMethodBody(
        CLASS_INIT_NAME,
        MTD_void,
        ClassFile.ACC_STATIC,
        code -> {
          fields.forEach(
              (pattern, field) -> create(code, pattern).putstatic(owner, field, pattern.type()));
          code.return_();
        });
  }

  private CodeBuilder create(CodeBuilder code, Pattern pattern) {
    VectorInstructions.pushSpecies(code, pattern instanceof Mask ? species : floats);
    return switch (pattern) {
      case Mask(long bits) ->
          code.loadConstant(bits)
              .invokestatic(MASK, "fromLong", MethodTypeDesc.of(MASK, SPECIES, CD_long));
      case Shuffle(List<Integer> sources) -> {
        code.loadConstant(sources.size()).newarray(TypeKind.INT);
        for (int lane = 0; lane < sources.size(); lane++) {
          code.dup().loadConstant(lane).loadConstant(sources.get(lane).intValue()).iastore();
        }
        yield code.invokestatic(
            SHUFFLE, "fromValues", MethodTypeDesc.of(SHUFFLE, SPECIES, CD_int.arrayType()));
      }
    };
  }
}
