package dev.argand.cli;

import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.annotation.Annotation;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Label;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns each of picocli's annotations into a class whose methods return its values, and writes the
 * table in which {@link CompiledAnnotations} finds them.
 */
final class AnnotationCompiler {
  private static final String TABLE = CompiledAnnotations.class.getName();

  private AnnotationCompiler() {}

  /** Adds them to the files of a jar, whose classes must also be on the class path. */
  static void addTo(Map<String, byte[]> files) throws ReflectiveOperationException {
    Map<String, ClassDesc> compiled = new TreeMap<>();
    for (Map.Entry<String, Annotation> found : annotations(files).entrySet()) {
      String name = TABLE + "$" + compiled.size();
      compiled.put(found.getKey(), ClassDesc.of(name));
      files.put(file(name), compile(found.getValue(), ClassDesc.of(name)));
    }
    MethodTransform newBody =
        (method, part) -> {
          if (part instanceof CodeModel) {
            method.withCode(code -> lookUp(code, compiled));
          }
        };
    ClassFile format = ClassFile.of();
    files.computeIfPresent(
        file(TABLE),
        (_, bytes) ->
            format.transformClass(
                format.parse(bytes),
                ClassTransform.transformingMethods(
                    method -> method.methodName().equalsString("find"), newBody)));
  }

  private static String file(String className) {
    return className.replace('.', '/') + ".class";
  }

  private static Map<String, Annotation> annotations(Map<String, byte[]> files)
      throws ClassNotFoundException {
    Map<String, Annotation> byKey = new TreeMap<>();
    for (String file : files.keySet()) {
      String name = file.replace('/', '.').replaceFirst("\\.class$", "");
      if (file.endsWith(".class") && CompiledAnnotations.isCompiled(name)) {
        Class<?> type = Class.forName(name, false, AnnotationCompiler.class.getClassLoader());
        List<AnnotatedElement> elements = new ArrayList<>(List.of(type));
        elements.addAll(List.of(type.getDeclaredFields()));
        elements.addAll(List.of(type.getDeclaredMethods()));
        for (AnnotatedElement element : elements) {
          Stream.of(element.getAnnotations())
              .filter(each -> CompiledAnnotations.isPicocli(each.annotationType()))
              .forEach(
                  each -> byKey.put(CompiledAnnotations.key(element, each.annotationType()), each));
        }
      }
    }
    return byKey;
  }

  private static byte[] compile(Annotation annotation, ClassDesc name)
      throws ReflectiveOperationException {
    Map<Method, Object> values = new TreeMap<>(Comparator.comparing(Method::getName));
    for (Method method : annotation.annotationType().getDeclaredMethods()) {
      values.put(method, method.invoke(annotation));
    }
    values.put(Annotation.class.getMethod("annotationType"), annotation.annotationType());
    return ClassFile.of()
        .build(
            name,
            type -> {
              type.withInterfaceSymbols(describe(annotation.annotationType()));
              type.withMethodBody(
                  INIT_NAME,
                  MTD_void,
                  ACC_PUBLIC,
                  code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_());
              values.forEach((method, value) -> {
                ClassDesc result = describe(method.getReturnType());
                type.withMethodBody(
                    method.getName(),
                    MethodTypeDesc.of(result),
                    ACC_PUBLIC,
                    code -> push(code, value).return_(TypeKind.from(result)));
              });
            });
  }

  private static CodeBuilder push(CodeBuilder code, Object value) {
    return switch (value) {
      case Boolean flag -> code.loadConstant(flag ? 1 : 0);
      case Character letter -> code.loadConstant((int) letter);
      case ConstantDesc numberOrText -> code.loadConstant(numberOrText);
      case Class<?> type -> pushClass(code, type);
      case Enum<?> constant -> {
        ClassDesc type = describe(constant.getDeclaringClass());
        yield code.getstatic(type, constant.name(), type);
      }
      case Object[] items -> {
        code.loadConstant(items.length).anewarray(describe(items.getClass().componentType()));
        for (int index = 0; index < items.length; index++) {
          push(code.dup().loadConstant(index), items[index]).aastore();
        }
        yield code;
      }
      default -> throw new IllegalArgumentException("cannot compile the value " + value);
    };
  }

  /** By its name, since some of picocli's defaults are classes that others may not refer to. */
  private static CodeBuilder pushClass(CodeBuilder code, Class<?> type) {
    return code.loadConstant(type.getName())
        .invokestatic(CD_Class, "forName", MethodTypeDesc.of(CD_Class, CD_String));
  }

  /** A switch over the key, which is the method's one argument. */
  private static void lookUp(CodeBuilder code, Map<String, ClassDesc> compiled) {
    Map<Integer, List<String>> byHash =
        compiled.keySet().stream()
            .collect(Collectors.groupingBy(String::hashCode, TreeMap::new, Collectors.toList()));
    List<SwitchCase> cases =
        byHash.keySet().stream().map(hash -> SwitchCase.of(hash, code.newLabel())).toList();
    Label none = code.newLabel();
    code.aload(0)
        .invokevirtual(CD_String, "hashCode", MethodTypeDesc.of(CD_int))
        .lookupswitch(none, cases);
    for (SwitchCase each : cases) {
      code.labelBinding(each.target());
      for (String key : byHash.getOrDefault(each.caseValue(), List.of())) {
        ClassDesc type = compiled.get(key);
        code.aload(0)
            .loadConstant(key)
            .invokevirtual(CD_String, "equals", MethodTypeDesc.of(CD_boolean, CD_Object))
            .ifThen(
                equal -> equal.new_(type).dup().invokespecial(type, INIT_NAME, MTD_void).areturn());
      }
      code.goto_(none);
    }
    code.labelBinding(none).aconst_null().areturn();
  }

  private static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }
}
