package dev.argand.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class LaunchScriptTest {
  private static final String START =
      ". ./launch.sh; \"$0\" @jvm.options $jvm_options $ARGAND_OPTS -XshowSettings:properties -version";

  @ParameterizedTest
  @CsvSource({
    "LANG, xx_XX.UTF-8",
    "LC_CTYPE, UTF-8",
    "LC_TIME, xx_XX",
    "JAVA_TOOL_OPTIONS, -XX:+UseSerialGC",
    "ARGAND_OPTS, -XX:+UseG1GC",
    "ARGAND_OPTS, -Xmx512m"
  })
  void theJvmStartsQuietlyAndNamesFilesInUtf8(String variable, String value) throws Exception {
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", START, System.getProperty("java.home") + "/bin/java")
            .directory(Workspace.ROOT.resolve("tools/cli").toFile())
            .redirectErrorStream(true);
    shell.environment().remove("LC_ALL");
    shell.environment().put("LANG", "C.UTF-8");
    shell.environment().put(variable, value);

    Process java = shell.start();

    assertThat(new String(java.getInputStream().readAllBytes(), UTF_8))
        .contains("sun.jnu.encoding = UTF-8")
        .doesNotContain("[warning]");
    assertThat(java.waitFor()).isZero();
  }
}
