package dev.argand.architecture;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static List<BuiltModule> modules;
  private static JavaClasses classes;

  @BeforeAll
  static void load() throws IOException {
    modules =
        BuiltModule.all().stream()
            .filter(module -> !module.descriptor().packages().isEmpty())
            .toList();
    // It is for the class path alone, and so has no descriptor.
    Path spark = Path.of(System.getProperty("argand.root"), "modules/spark/target/classes");
    classes =
        new ClassFileImporter()
            .importPaths(
                Stream.concat(modules.stream().map(BuiltModule::classes), Stream.of(spark))
                    .toList());
  }

  @Test
  void theRulesSeeEveryModule() {
    assertThat(modules).hasSizeGreaterThanOrEqualTo(14);
    assertThat(classes)
        .hasSizeGreaterThan(400)
        .anyMatch(type -> type.getPackageName().equals("dev.argand.spark"));
    for (BuiltModule module : modules) {
      String name = module.descriptor().name();
      assertThat(Layering.moduleOf(name).map(Layering.ROOT::concat)).hasValue(name);
      assertThat(module.descriptor().packages())
          .allMatch(each -> Layering.moduleOf(each).equals(Layering.moduleOf(name)), "in " + name);
      assertThat(classes)
          .anyMatch(type -> module.descriptor().packages().contains(type.getPackageName()));
    }
  }

  @Test
  void modulesKeepToTheLayeringTable() {
    Rules.LAYERS.check(classes);
    for (BuiltModule module : modules) {
      assertThat(module.descriptor().requires())
          .allMatch(used -> Layering.allows(module.descriptor().name(), used.name()));
    }
  }

  @Test
  void packagesHaveNoCycles() {
    Rules.NO_CYCLES.check(classes);
  }

  @Test
  void onlyTheCommandLineAndTheBenchmarksPrint() {
    Rules.NO_PRINTING.check(classes);
  }

  @Test
  void onlyTheVectorBackendAndTheBenchmarksSeeTheIncubator() {
    Rules.INCUBATOR.check(classes);
  }

  @Test
  void guavaStaysOutOfExportedSignatures() {
    Set<String> exported = exportedToEveryone();
    exported.add("dev.argand.spark");
    assertThat(exported).hasSizeGreaterThan(8);
    Rules.noGuavaIn(exported).check(classes);
  }

  @Test
  void builtInTrainingPluginsHaveNoPrivilege() {
    Rules.NO_PRIVILEGE.check(classes);
  }

  @Test
  void readingAndPredictingDoNotLinkTheTrainer() {
    assertThat(List.of("io", "io.hdf", "store", "nn"))
        .noneMatch(module -> Layering.mayUse(module, "train"));
  }

  @Test
  void fewTypesAreExportedToEveryone() {
    Set<String> open = exportedToEveryone();
    assertThat(
            classes.stream()
                .filter(type -> type.isTopLevelClass() && open.contains(type.getPackageName()))
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .map(JavaClass::getName)
                .toList())
        .hasSizeBetween(50, 110);
  }

  @Test
  void bothPathsFindTheSameProviders() throws IOException {
    for (BuiltModule module : modules) {
      assertThat(module.serviceFiles()).as(module.descriptor().name()).isEqualTo(module.provides());
    }
    assertThat(modules).filteredOn(module -> !module.provides().isEmpty()).hasSizeGreaterThan(4);
  }

  private static Set<String> exportedToEveryone() {
    return modules.stream()
        .flatMap(module -> module.descriptor().exports().stream())
        .filter(exported -> !exported.isQualified())
        .map(ModuleDescriptor.Exports::source)
        .collect(toCollection(HashSet::new));
  }
}
