package dev.argand.architecture;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.GeneralCodingRules.USE_JAVA_UTIL_LOGGING;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.io.Console;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rules that hold for all classes. */
final class Rules {
  static final ArchRule LAYERS =
      classes()
          .should(
              haveNone(
                  "use only the modules that the layering table allows",
                  type ->
                      type.getDirectDependenciesFromSelf().stream()
                          .filter(use ->
                              !Layering.allows(
                                  type.getPackageName(),
                                  use.getTargetClass().getBaseComponentType().getPackageName()))
                          .map(use -> use.getDescription())));

  static final ArchRule NO_CYCLES = slices().matching("dev.argand.(**)").should().beFreeOfCycles();

  static final ArchRule NO_PRINTING =
      noClasses()
          .that()
          .resideOutsideOfPackages("dev.argand.cli..", "dev.argand.bench..")
          .should(ACCESS_STANDARD_STREAMS.or(USE_JAVA_UTIL_LOGGING))
          .orShould()
          .dependOnClassesThat()
          .belongToAnyOf(IO.class, Console.class);

  static final ArchRule INCUBATOR =
      noClasses()
          .that()
          .resideOutsideOfPackages(Layering.ROOT + "plugin.vector..", Layering.ROOT + "bench..")
          .should()
          .dependOnClassesThat()
          .resideInAPackage("jdk.incubator..");

  static final ArchRule NO_PRIVILEGE =
      classes()
          .that()
          .resideInAnyPackage("dev.argand.train.builtin..", "dev.argand.signal.metric")
          .should()
          .onlyDependOnClassesThat()
          .resideInAnyPackage(
              "java..",
              "org.jspecify..",
              "dev.argand.core",
              "dev.argand.core.formula",
              "dev.argand.core.graph",
              "dev.argand.core.plugin",
              "dev.argand.core.spec",
              "dev.argand.train.optim",
              "dev.argand.train.builtin..",
              "dev.argand.signal.metric");

  private Rules() {}

  static ArchRule noGuavaIn(Set<String> exportedPackages) {
    return classes()
        .that()
        .resideInAnyPackage(exportedPackages.toArray(String[]::new))
        .should(
            haveNone(
                "keep Guava out of their exported signatures",
                type ->
                    signatures(type)
                        .filter(used -> used.getPackageName().startsWith("com.google.common"))
                        .map(used -> type.getName() + " exposes " + used.getName())));
  }

  private static Stream<JavaClass> signatures(JavaClass type) {
    if (!isVisible(type) || !type.getEnclosingClass().map(Rules::isVisible).orElse(true)) {
      return Stream.empty();
    }
    return Stream.concat(
        Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
            .flatMap(parent -> parent.getAllInvolvedRawTypes().stream()),
        type.getMembers().stream()
            .filter(Rules::isVisible)
            .flatMap(member -> member.getAllInvolvedRawTypes().stream()));
  }

  private static boolean isVisible(HasModifiers element) {
    return element.getModifiers().contains(PUBLIC) || element.getModifiers().contains(PROTECTED);
  }

  private static ArchCondition<JavaClass> haveNone(
      String description, Function<JavaClass, Stream<String>> violations) {
    return new ArchCondition<>(description) {
      @Override
      public void check(JavaClass type, ConditionEvents events) {
        violations
            .apply(type)
            .forEach(text -> events.add(SimpleConditionEvent.violated(type, text)));
      }
    };
  }
}
