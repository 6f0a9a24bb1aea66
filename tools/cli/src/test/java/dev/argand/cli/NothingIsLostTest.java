package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NothingIsLostTest extends Workspace {
  private static final String DATA = " --input @x.npy --target @x.npy";

  @BeforeEach
  void files() {
    write("m.yaml", FILTER.replace("30", "1"));
    write("x.npy", noise(1, 100));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "train @m.yaml" + DATA + " --out @old.npy",
        "train @m.yaml" + DATA + " --out @m.safetensors --report @old.npy",
        "eval @m.yaml" + DATA + " --report @old.npy",
        "predict @m.yaml --input @x.npy --out @old.npy",
        "check --activation z --plot @old.svg",
        "approximate --function z --activation split-tanh --tolerance 0.1 --backend scalar --out @old.npy"
      })
  void anEarlierFileIsKeptUnlessOverwriteIsGiven(String command) {
    String name = command.substring(command.lastIndexOf('@') + 1);
    write(name, "a year of work");
    assertThat(succeed(command).err()).containsOnlyOnce(name + ".~1~");
    assertThat(file(name + ".~1~")).hasContent("a year of work");

    write(name, "scrap");
    succeed(command + " --overwrite");
    assertThat(file(name + ".~2~")).doesNotExist();
    assertThat(file(name).toFile().length()).isGreaterThan(100);
  }

  @Test
  void warningsStayOutOfTheResults() throws Exception {
    write("m.yaml", FILTER.replace("epochs: 30", "epochs: 1, learning-rate: 0.1"));
    assertThat(start("train @m.yaml --json --out @m.safetensors" + DATA).waitFor()).isZero();
    assertThat(file("stdout")).content().startsWith("{\"loss\"");
    assertThat(file("stderr")).content().contains("learning-rate");
  }

  @Test
  void resultsThatCannotBeWrittenAreAFailure() throws Exception {
    Path full = Path.of("/dev/full");
    assumeTrue(Files.exists(full), "this system has no device that is always full");
    Files.createSymbolicLink(file("stdout"), full);
    int status = start("--version").waitFor();
    Files.delete(file("stdout"));
    assertThat(status).isEqualTo(1);
    assertThat(file("stderr")).content().contains("standard output cannot be written");
  }
}
