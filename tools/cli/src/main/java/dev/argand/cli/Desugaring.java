package dev.argand.cli;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.Map;

/**
 * Writes out what javac leaves to be linked at run time: the {@code equals} and {@code hashCode} of
 * records, and switches over types. A start-up cache cannot hold these links, and each takes a
 * millisecond or more, where planning a model meets dozens.
 */
final class Desugaring implements CodeTransform {
  private static final ClassDesc OBJECTS = ClassDesc.of("java.util.Objects");

  /** The types of component that are written out, other than objects, with their boxes. */
  private static final Map<ClassDesc, String> BOXES =
      Map.of(
          CD_boolean,
          "Boolean",
          CD_int,
          "Integer",
          CD_long,
          "Long",
          CD_float,
          "Float",
          CD_double,
          "Double");

  /** A component of a record. */
  private record Field(ClassDesc owner, String name, ClassDesc type) {
    static Field of(ConstantDesc handle) {
      DirectMethodHandleDesc getter = (DirectMethodHandleDesc) handle;
      return new Field(getter.owner(), getter.methodName(), getter.invocationType().returnType());
    }

    CodeBuilder load(CodeBuilder code, int variable) {
      return code.aload(variable).checkcast(owner).getfield(owner, name, type);
    }

    ClassDesc box() {
      return ClassDesc.of("java.lang." + BOXES.get(type));
    }
  }

  @Override
  public void accept(CodeBuilder code, CodeElement element) {
    if (!(element instanceof InvokeDynamicInstruction call && writesOut(call, code))) {
      code.with(element);
    }
  }

  private static boolean writesOut(InvokeDynamicInstruction call, CodeBuilder code) {
    List<ConstantDesc> arguments = call.bootstrapArgs();
    if (call.bootstrapMethod().methodName().equals("typeSwitch")
        && arguments.stream().allMatch(ClassDesc.class::isInstance)) {
      findCase(code, arguments);
      return true;
    }
    if (!call.bootstrapMethod().owner().displayName().equals("ObjectMethods")
        || call.name().equalsString("toString")) {
      return false;
    }
    List<Field> fields = arguments.stream().skip(2).map(Field::of).toList();
    if (fields.stream()
        .anyMatch(field -> field.type.isPrimitive() && !BOXES.containsKey(field.type))) {
      return false;
    }
    if (call.name().equalsString("equals")) {
      compare(code, (ClassDesc) arguments.getFirst(), fields);
    } else {
      hash(code, fields);
    }
    return true;
  }

  /**
   * From a value and the case to start at: its first case, their number if none, or −1 for null.
   */
  private static void findCase(CodeBuilder code, List<ConstantDesc> types) {
    int start = pop(code, TypeKind.INT);
    int value = pop(code, TypeKind.REFERENCE);
    Label found = code.newLabel();
    code.iconst_m1().aload(value).ifnull(found).pop();
    for (int index = 0; index < types.size(); index++) {
      Label next = code.newLabel();
      code.loadConstant(index).dup().iload(start).if_icmplt(next);
      code.aload(value).instanceOf((ClassDesc) types.get(index)).ifne(found);
      code.labelBinding(next).pop();
    }
    code.loadConstant(types.size()).labelBinding(found);
  }

  private static void compare(CodeBuilder code, ClassDesc type, List<Field> fields) {
    int other = pop(code, TypeKind.REFERENCE);
    int self = pop(code, TypeKind.REFERENCE);
    Label differs = code.newLabel();
    code.iconst_0().aload(other).instanceOf(type).ifeq(differs);
    for (Field field : fields) {
      field.load(code, self);
      field.load(code, other);
      if (field.type.isPrimitive()) {
        code.invokestatic(field.box(), "compare", MethodTypeDesc.of(CD_int, field.type, field.type))
            .ifne(differs);
      } else {
        code.invokestatic(OBJECTS, "equals", MethodTypeDesc.of(CD_boolean, CD_Object, CD_Object))
            .ifeq(differs);
      }
    }
    code.pop().iconst_1().labelBinding(differs);
  }

  private static void hash(CodeBuilder code, List<Field> fields) {
    int self = pop(code, TypeKind.REFERENCE);
    code.iconst_0();
    for (Field field : fields) {
      boolean isNumber = field.type.isPrimitive();
      field
          .load(code.loadConstant(31).imul(), self)
          .invokestatic(
              isNumber ? field.box() : OBJECTS,
              "hashCode",
              MethodTypeDesc.of(CD_int, isNumber ? field.type : CD_Object))
          .iadd();
    }
  }

  private static int pop(CodeBuilder code, TypeKind kind) {
    int variable = code.allocateLocal(kind);
    code.storeLocal(kind, variable);
    return variable;
  }
}
