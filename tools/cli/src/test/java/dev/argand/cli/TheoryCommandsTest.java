package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

class TheoryCommandsTest extends Workspace {
  private static final String HOLOMORPHIC =
      "input: {shape: [1], type: complex}\nlayers: [dense: 4, tanh, dense: 1]";

  @Test
  void checksActivationsByNameFormulaAndOptions() {
    Run harmonic = succeed("check --activation re(exp(z)) --json");
    assertThat(List.of("shallow", "deep"))
        .map(key -> harmonic.json().get(key).asString())
        .containsExactly("no", "yes");
    assertThat(harmonic.json().get("reasons").toString()).contains("Theorem 1.3", "Theorem 1.4");
    assertThat(succeed("check --activation tanh").out()).containsPattern("shallow +no");
    assertThat(succeed("check --activation tanh --real").out()).containsPattern("shallow +yes");
    assertThat(succeed("check --activation relu --json").json().get("plain_cnn").asString())
        .isEqualTo("yes");
    assertThat(
            succeed("check --activation \"modrelu\":{\"bias\":0} --json")
                .json()
                .get("deep")
                .asString())
        .isEqualTo("no");
    assertThat(refusal("check --activation modrelo")).contains("did you mean 'modrelu'");
    assertThat(refusal("check")).contains("MODEL or --activation");
  }

  @Test
  void drawsPhaseAsHue() throws IOException {
    succeed("check --activation z --plot @z.png");
    var image = ImageIO.read(file("z.png").toFile());
    assertThat(image.getRGB(256, 256) & 0xFFFFFF).as("the zero").isZero();
    assertThat(image.getRGB(320, 256) >> 16 & 0xFF).as("red at 1").isGreaterThan(200);
    assertThat(image.getRGB(224, 201) >> 8 & 0xFF)
        .as("green a third of a turn on")
        .isGreaterThan(200);
    assertThat(image.getRGB(224, 311) & 0xFF).as("blue two thirds on").isGreaterThan(200);
    succeed("check --activation where(re(z)<0,0,z) --plot @z.svg");
    assertThat(Files.readString(file("z.svg"))).contains("re(z) &lt; 0");
    assertThat(refusal("check --activation z --plot @z.gif")).contains(".png or .svg");
  }

  @Test
  void trainingNotesARestrictionAndGoesOn() {
    write("m.yaml", HOLOMORPHIC);
    write("x.npy", noise(1, 8, 1));
    Run run =
        succeed("train @m.yaml --input @x.npy --target @x.npy --out @m.safetensors --epochs 1");
    assertThat(run.err().lines().filter(line -> line.contains("holomorphic"))).hasSize(1);
    Run check = succeed("check @m.safetensors --json");
    assertThat(List.of("universal", "symmetry", "remedy"))
        .map(key -> check.json().get(key).asString())
        .containsExactly("no", "none", "use the activation modrelu");
  }

  @Test
  void anApproximationSavesPredictsAndTrainsFurther() {
    Run run =
        succeed(
            "approximate --function conj(z) --activation split-sigmoid --tolerance 1e-3 --disc 1,-1,2 --out @a.safetensors --json --backend scalar");
    assertThat(run.figure("max_error")).isLessThan(1e-3);
    Tensor inputs = Tensor.interleaved(Shape.of(2, 1), 1, -1, 2.5, 0);
    write("x.npy", inputs);
    succeed("predict @a.safetensors --input @x.npy --out @y.npy");
    assertClose(
        read("y.npy"),
        Tensor.generateComplex(inputs.shape(), at -> new Complex(inputs.re(at), -inputs.im(at))));
    succeed("train @a.safetensors --input @x.npy --target @y.npy --out @b.safetensors --epochs 1");
    assertThat(
            refusal(
                "approximate --function conj(z) --activation sin --tolerance 0.1 --out @c.safetensors --backend scalar"))
        .contains("holomorphic");
    assertThat(file("c.safetensors")).doesNotExist();
  }

  @Test
  void noFamilyBeatsItsProvenFloor() throws IOException {
    List<String> rows =
        succeed("reproduce --quick --plot @claims.svg --backend scalar")
            .out()
            .lines()
            .filter(row -> row.endsWith(", proven |"))
            .toList();
    assertThat(rows).hasSize(5);
    for (String row : rows) {
      double floor = Double.parseDouble(row.replaceFirst(".*\\| (\\S+), proven \\|", "$1"));
      assertThat(Double.parseDouble(row.replaceFirst(".*: (\\S+) \\|.*", "$1")))
          .as(row)
          .isGreaterThanOrEqualTo(floor);
    }
    assertThat(Files.readString(file("claims.svg"))).contains("eqCODE", "two layers");
  }

  @Test
  void theCommandsOfTheManualRun() throws IOException {
    String page = Files.readString(ROOT.resolve("docs/theory.md"));
    for (Matcher block = Pattern.compile("(?s)```yaml\n# (\\S+)\n(.*?)```").matcher(page);
        block.find(); ) {
      write(block.group(1), block.group(2));
    }
    write(
        "flow.yaml",
        "input: {shape: [1, 4], type: real}\nlayers: [flow: {layers: [fcnn: {channels: 1, kernel: 2}]}]");
    List<String> commands =
        page.lines()
            .filter(line -> line.matches("tools/argand (check|approximate|convert) .*"))
            .toList();
    assertThat(commands).hasSizeGreaterThan(5);
    StringBuilder printed = new StringBuilder();
    for (String command : commands) {
      String words =
          command
              .substring("tools/argand ".length())
              .replace("'", "")
              .replaceAll("[a-z]+\\.[a-z]+", "@$0");
      printed.append(succeed(words + (words.startsWith("check") ? "" : " --backend scalar")).out());
    }
    assertThat(printed.toString())
        .contains(
            Pattern.compile("(?s)```text\n(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList());
    assertThat(succeed("check @amplifier.yaml --json").out().replaceAll("\\s", ""))
        .contains(
            "\"approximates\":{\"verdict\":\"yes\",\"span\":[5],\"phase\":\"equivariant\"",
            "\"unread\":[[-6,-5]]");
  }
}
