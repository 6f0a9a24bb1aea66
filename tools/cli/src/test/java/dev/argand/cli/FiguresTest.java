package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.DataFiles;
import dev.argand.job.DataSource.Simulation;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.train.data.Examples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The figures of {@code eval}, against those that figures.py got from NumPy and scikit-learn. */
class FiguresTest extends Workspace {
  private static final JsonNode EXPECTED =
      JsonMapper.shared().readTree(FiguresTest.class.getResourceAsStream("/figures.json"));
  private static final String EVAL =
      "eval @m.yaml --input @x.npy --target @y.npy --precision double ";

  private static Tensor scattered(int seed, int... shape) {
    return Tensor.generateReal(Shape.of(shape), at -> Math.sin(0.37 * ((double) at * at) + seed));
  }

  /** A model whose predictions are its inputs. */
  private void identity(String input, String train) {
    write("m.yaml", "input: {%s}\nlayers: [activation: z]\ntrain: {%s}".formatted(input, train));
  }

  private JsonNode eval(String flags) {
    return succeed(EVAL + flags + " --json").json();
  }

  private static void assertHas(JsonNode found, JsonNode expected, String place) {
    if (expected.isObject()) {
      assertThat(expected.isEmpty()).isFalse();
      expected.forEachEntry((name, own) -> assertHas(found.path(name), own, place + "/" + name));
    } else if (expected.isNumber()) {
      assertThat(found.asDouble(Double.NaN)).as(place).isCloseTo(expected.asDouble(), within(1e-6));
    } else {
      assertThat(found).as(place).isEqualTo(expected);
    }
  }

  private void assertAgrees(String flags, String reference) {
    assertHas(eval(flags), EXPECTED.get(reference), reference);
  }

  private void classifier() {
    identity("shape: [5], type: real", "loss: cross-entropy");
    Tensor drawn = scattered(1, 90, 5);
    write("x.npy", Tensor.generateReal(drawn.shape(), at -> drawn.re(at) - (at % 5 < 3 ? 0 : 9)));
    write(
        "y.npy",
        Tensor.generateReal(
            Shape.of(90),
            row ->
                row % 2 == 0
                    ? row / 2 % 4
                    : IntStream.range(0, 3)
                        .boxed()
                        .max(Comparator.comparingDouble(own -> drawn.re(5 * row + own)))
                        .orElseThrow()));
    write("snr.npy", Tensor.generateReal(Shape.of(90), row -> row % 3 * 2.5 - 2.5));
  }

  @Test
  void figuresByClassAndByGroupAreScikitLearns() {
    classifier();
    assertAgrees("--by @snr.npy", "classifier");
    JsonNode found = eval("--by @snr.npy");
    assertThat(found.get("groups").propertyNames()).containsExactly("-2.5", "0", "2.5");
    assertThat(found.at("/by_class/3").propertyNames()).containsExactly("recall", "f1", "support");
    assertThat(found.at("/by_class/4").propertyNames()).containsExactly("support");
    assertThat(succeed(EVAL + "--by @snr.npy").out())
        .containsPattern("(?m)^class +precision +recall +f1 +support$")
        .containsPattern("(?m)^4 +- +- +- +0$")
        .containsPattern("(?m)^true \\\\ predicted +0 +1 +2 +3 +4$")
        .containsPattern("(?m)^-2.5 +30 ");
  }

  @Test
  void groupsMayBeNamesInAColumn() {
    classifier();
    write("about.csv", "site,snr\n" + "wood,-2.5\nsea,0\ntown,2.5\n".repeat(30));
    JsonNode byName = eval("--by @about.csv:site").get("groups");
    assertThat(byName.propertyNames()).containsExactly("sea", "town", "wood");
    assertHas(byName.get("wood"), EXPECTED.at("/classifier/groups/-2.5"), "wood");
    assertAgrees("--by @about.csv:snr", "classifier");

    write("few.csv", "snr\n1\n2\n");
    assertThat(refusal(EVAL + "--by @few.csv")).contains("2 values to group by, but 90 sample");
    assertThat(refusal(EVAL + "--by @x.npy")).contains("x.npy", "one real number or name");
    assertThat(refusal(EVAL + "--by @snr.npy --report @snr.npy")).contains("is an input");
    assertThat(refusal(EVAL + "--skip 1")).contains("signals");
  }

  @Test
  void eachFileOfAPatternMayHaveItsOwnGroups() {
    identity("shape: [2], type: real", "loss: cross-entropy");
    write("day2.csv", "p,q,kind,snr,site\n1,0,0,5,wood\n1,0,1,0,sea\n");
    write("day10.csv", "p,q,kind,snr,site\n0,1,1,5,wood\n");
    String eval = "eval @m.yaml --input @day*.csv:p,q --target @day*.csv:kind --json --by ";
    JsonNode bySnr = succeed(eval + "@day*.csv:snr").json().get("groups");
    assertThat(bySnr.at("/5/confusion")).hasToString("[[1,0],[0,1]]");
    assertThat(succeed(eval + "@day*.csv:site").json().at("/groups/wood"))
        .isEqualTo(bySnr.get("5"));
    assertThat(refusal(eval + "@day1*.csv:snr")).contains("the same names");
  }

  @Test
  void eachClassifierOutputHasAMatrixWithinItsMask() {
    write(
        "m.yaml",
        """
        input: {shape: [1, 4], type: real}
        layers:
          - {compute: abs(z) - 1, as: loud}
          - {compute: -x, as: opposite}
          - {concat: [x, opposite], as: sign}
          - {concat: [x, x], as: bits}
        outputs: [sign, bits]
        train: {loss: {sign: {cross-entropy: {mask: loud}}, bits: {binary-cross-entropy: {mask: loud}}}}
        """);
    write("x.npy", Tensor.real(Shape.of(2, 1, 4), 2, 0.5, -2, 2, 0.5, -2, -0.5, 2));
    write("sign.npy", Tensor.real(Shape.of(2, 4), 0, 1, 1, 1, 1, 1, 0, 0));
    write("bits.npy", Tensor.generateReal(Shape.of(2, 2, 4), at -> at < 4 ? 0 : 1));
    String eval = "eval @m.yaml --input @x.npy --target sign=@sign.npy --target bits=@bits.npy";
    JsonNode found = succeed(eval + " --json").json();
    assertThat(found.get("sign.confusion")).hasToString("[[2,0],[1,2]]");
    assertThat(found.get("bits.confusion")).hasToString("[[1,2],[3,4]]");
    assertThat(found.get("bits.ber").asDouble()).isEqualTo(0.5);
    assertThat(succeed(eval + " --report @r.html").out()).contains("sign.class ", "bits.class ");
    assertThat(file("r.html")).content().contains("matrix of sign", "matrix of bits");
  }

  @Test
  void probabilitiesAreSquashedOnce() {
    write("x.npy", Tensor.real(Shape.of(1, 2, 2), 0, 1000, Math.log(3), -1000));
    String predict = "predict @m.yaml --input @x.npy --probabilities --out @p.npy";
    String model = "input: {shape: [2, 2], type: real}\nlayers: [%s]\ntrain: {loss: %s}";
    for (String last : List.of("activation: z", "softmax")) {
      write("m.yaml", model.formatted(last, "cross-entropy"));
      succeed(predict);
      assertClose(read("p.npy"), Tensor.real(Shape.of(1, 2, 2), 0.25, 1, 0.75, 0));
    }
    write("m.yaml", model.formatted("activation: z", "binary-cross-entropy"));
    succeed(predict);
    assertClose(read("p.npy"), Tensor.real(Shape.of(1, 2, 2), 0.5, 1, 0.75, 0));
    assertThat(
            Network.of(ModelFiles.read(file("m.yaml")))
                .predictor()
                .probabilities(read("x.npy"))
                .re(2))
        .isCloseTo(0.75, within(1e-6));

    write("m.yaml", model.formatted("activation: z", "mse"));
    assertThat(refusal(predict)).contains("from a classifier");
    assertThat(refusal(predict + " --labels")).contains("excludes");
  }

  @Test
  void errorRatesAreScikitLearns() {
    identity("shape: [16], type: real", "loss: binary-cross-entropy");
    Tensor logits = scattered(1, 40, 16);
    Tensor noise = scattered(2, 40, 16);
    write("x.npy", logits);
    write(
        "y.npy",
        Tensor.generateReal(logits.shape(), at -> logits.re(at) + 0.2 * noise.re(at) > 0 ? 1 : 0));
    assertAgrees("--skip 0", "bits");
  }

  @Test
  void audioHasAnSiSnrAndAFieldHasNeitherThatNorAnEvm() {
    identity("shape: [2, 2000], type: real", "");
    Tensor clean = scattered(1, 6, 2, 50);
    Tensor noise = scattered(2, 6, 2, 50);
    write(
        "x.npy",
        Tensor.generateReal(
            clean.shape(), at -> 2 * clean.re(at) + 0.3 * Math.pow(noise.re(at), 3) + 1));
    write("y.npy", clean);
    assertAgrees("--skip 0", "audio");
    assertAgrees("--skip 7", "audio after 7");
    assertThat(refusal(EVAL + "--skip 50")).contains("leaves nothing");

    for (String field : List.of("[2, 50]", "[2, 2000], periodic: true")) {
      identity("type: real, shape: " + field, "");
      assertThat(eval("--skip 0").propertyNames())
          .containsExactly("loss", "parameters", "nmse_db", "relative_l2");
    }
    identity("shape: [1, 50], type: real", "");
    write("x.npy", scattered(1, 60));
    write("y.npy", scattered(2, 60));
    assertThat(eval("--skip 0").propertyNames()).as("of a recording").contains("si_snr_db");
  }

  @Test
  void leakageIsThatOfSciPysSpectra() {
    identity("shape: [1, 64], type: complex", "");
    Examples amplifier = Simulation.AMPLIFIER.test();
    write("x.npy", amplifier.target().values());
    write("y.npy", amplifier.input().values());
    assertAgrees("--carriers 2 --bandwidth 0.25 --guard-band 0.015625", "aclr");
    assertAgrees("--carriers 2 --spacing 8e6 --guard-band 1e6 --sample-rate 64e6", "aclr");
    assertAgrees("--opendpd --carriers 3 --bandwidth 0.25 --segment 1000", "opendpd");

    assertThat(succeed(EVAL + "--bandwidth 0.25").out()).contains("not the standards' ACLR");
    assertThat(refusal(EVAL + "--spacing 8e6")).contains("--sample-rate");
    assertThat(refusal(EVAL + "--carriers 2")).contains("--bandwidth or --spacing");
    assertThat(refusal(EVAL + "--carriers 4 --spacing 0.2")).contains("at most 1/6");
    assertThat(refusal(EVAL + "--spacing 0.2 --guard-band 0.1")).contains("half the spacing");
    assertThat(refusal(EVAL + "--opendpd --bandwidth 0.25")).contains("segment");
  }

  /** The measured output of one of OpenDPD's amplifiers, against its input times a gain. */
  private void measured(String amplifier, double gain) {
    Path data = ROOT.resolveSibling("shared/data/amplifier/" + amplifier);
    assumeTrue(Files.isDirectory(data), "OpenDPD's measurements are not in " + data);
    Tensor input = DataFiles.read(data + "/test_input.csv").values().read();
    identity("shape: [1, 64], type: complex", "");
    write("x.npy", DataFiles.read(data + "/test_output.csv").values());
    write("y.npy", Tensor.generateComplex(input.shape(), at -> input.get(at).times(gain)));
  }

  private double[] figures(String flags, String... names) {
    JsonNode all = eval(flags);
    return Arrays.stream(names).mapToDouble(name -> all.get(name).asDouble()).toArray();
  }

  @Test
  void openDpdsFiguresAreThoseOfItsOwnCode() {
    String[] names = {"opendpd_aclr_lower_db", "opendpd_aclr_upper_db", "opendpd_evm_db"};
    measured("DPA_200MHz", 2.520809);
    assertThat(figures("--opendpd --segment 2560 --bandwidth 0.25 --carriers 10", names))
        .containsExactly(new double[] {-31.31, -29.91, -11.61}, within(0.006));

    measured("APA_200MHz", 1);
    String apa = "--opendpd --segment 19662 --bandwidth 200e6 --sample-rate ";
    assertThat(figures(apa + "983.04e6", names[0], names[1]))
        .containsExactly(new double[] {-30.77, -31.06}, within(0.006));
    // Its earlier versions take every rate to be 800 MHz for the EVM.
    assertThat(figures(apa + "800e6", names[2])[0]).isCloseTo(-13.76, within(0.006));
    assertThat(
            figures(
                "--carriers 5 --spacing 40e6 --guard-band 0.92e6 --sample-rate 983.04e6",
                "aclr_lower_db",
                "aclr_upper_db"))
        .containsExactly(new double[] {26.5, 27.3}, within(0.1));
  }

  @Test
  void oneOutputOfSeveralIsScoredAlone() {
    write(
        "m.yaml",
        """
        input: {shape: [1, 8], type: complex}
        layers:
          - {conv: {channels: 1, kernel: 3}, as: wave}
          - modulus
          - flatten
          - {dense: 2, as: kind}
        outputs: [wave, kind]
        train: {loss: {wave: mse, kind: {cross-entropy: 0.1}}, metrics: [kind.bler], monitor: wave.nmse-db, validation: 0.25, epochs: 1}
        """);
    write("x.npy", noise(1, 12, 1, 8));
    write("kind.csv", "kind\n" + "a\nb\n".repeat(6));
    succeed(
        "train @m.yaml --input @x.npy --target wave=@x.npy --target kind=@kind.csv --out @m.safetensors");
    String eval = "eval @m.safetensors --input @x.npy --json ";
    Run both = succeed(eval + "--target wave=@x.npy --target kind=@kind.csv");
    Run kind = succeed(eval + "--target kind=@kind.csv");
    Run wave = succeed(eval + "--target wave=@x.npy");
    for (String name :
        List.of("kind.accuracy", "kind.bler", "kind.macro_f1", "kind.confusion", "kind.classes")) {
      assertThat(kind.json().get(name)).as(name).isNotNull().isEqualTo(both.json().get(name));
    }
    assertThat(kind.out()).doesNotContain("wave");
    assertThat(wave.figure("wave.evm_db")).isCloseTo(both.figure("wave.evm_db"), within(1e-6));
    assertThat(wave.figure("loss") + kind.figure("loss"))
        .isCloseTo(both.figure("loss"), within(1e-6));
  }

  @Test
  void theLogHasEachEpochWithItsValidationMetric() throws IOException {
    write("m.yaml", FILTER);
    Tensor x = noise(1, 400);
    write("x.npy", x);
    write("y.npy", filtered(x));
    write("log.csv", "earlier");
    String train =
        "train @m.yaml --input @x.npy --target @y.npy --out @m.safetensors --optimizer adam --epochs 3 --json ";
    Run run =
        succeed(train + "--validation-input @x.npy --validation-target @y.npy --log @log.csv");
    assertThat(Files.readAllLines(file("log.csv")))
        .hasSize(4)
        .startsWith("epoch,loss,validation_loss,validation_nmse_db");
    assertThat(read("log.csv").re(11))
        .isEqualTo(run.figure("validation_nmse_db"))
        .isCloseTo(
            succeed("eval @m.safetensors --input @x.npy --target @y.npy --json").figure("nmse_db"),
            within(1e-4));
    assertThat(file("log.csv.~1~")).hasContent("earlier");
    assertThat(file("log.csv.~2~")).doesNotExist();
    assertThat(refusal(train + "--log @x.npy")).contains("is an input");
  }
}
