package dev.argand.cli;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sends calls of the JDK's methods to static ones of the same names, which stand in for them.
 *
 * @param owners the types whose methods are replaced
 * @param receiver the type of the first argument, by which a stand-in takes {@code this}
 * @param standIn the class of the stand-ins
 * @param methods their names and descriptors
 */
record Redirection(
    Set<ClassDesc> owners, ClassDesc receiver, ClassDesc standIn, Set<String> methods)
    implements CodeTransform {
  static final Redirection COMPARATORS = to(PlainComparators.class, Comparator.class);

  static final Redirection ANNOTATIONS =
      to(
          CompiledAnnotations.class,
          AnnotatedElement.class,
          Class.class,
          AccessibleObject.class,
          Field.class,
          Method.class);

  /** The first of the owners is a supertype of the others. */
  private static Redirection to(Class<?> standIn, Class<?>... owners) {
    return new Redirection(
        Stream.of(owners).map(owner -> ClassDesc.of(owner.getName())).collect(Collectors.toSet()),
        ClassDesc.of(owners[0].getName()),
        ClassDesc.of(standIn.getName()),
        Stream.of(standIn.getMethods())
            .filter(method -> Modifier.isStatic(method.getModifiers()))
            .map(method ->
                method.getName()
                    + MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                        .descriptorString())
            .collect(Collectors.toSet()));
  }

  @Override
  public void accept(CodeBuilder code, CodeElement element) {
    if (element instanceof InvokeInstruction call
        && call.opcode() != Opcode.INVOKESPECIAL
        && owners.contains(call.owner().asSymbol())) {
      String name = call.name().stringValue();
      MethodTypeDesc type =
          call.opcode() == Opcode.INVOKESTATIC
              ? call.typeSymbol()
              : call.typeSymbol().insertParameterTypes(0, receiver);
      if (methods.contains(name + type.descriptorString())) {
        code.invokestatic(standIn, name, type);
        return;
      }
    }
    code.with(element);
  }
}
