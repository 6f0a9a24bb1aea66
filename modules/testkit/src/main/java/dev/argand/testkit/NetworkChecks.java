package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace.Mode;
import dev.argand.store.SavedModels;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** What holds for any network, whichever plugins it is made of. */
final class NetworkChecks {
  /** What rounding may amount to in double precision, and in single. */
  static final double DOUBLE = 1e-9;

  static final double SINGLE = 2e-4;

  private static final double STEP = 1e-6;

  private final Specimen specimen;
  private final Probe training;

  NetworkChecks(Specimen specimen) {
    this.specimen = specimen;
    this.training = specimen.reference(Mode.TRAINING);
  }

  static Stream<DynamicTest> of(Model model, Registry registry, List<Backend> backends) {
    Specimen specimen = Specimen.of(model, registry);
    NetworkChecks checks = new NetworkChecks(specimen);
    return Stream.of(
        dynamicTest("gradients match finite differences", checks::gradients),
        dynamicTest(
            "backends agree",
            () -> backends.forEach(backend -> checks.agreement(backend, Precision.SINGLE))),
        dynamicTest("is finite at zero", checks::finiteAtZero),
        dynamicTest("predicts each sample alone", checks::independence),
        dynamicTest("survives saving and loading", checks::reload),
        dynamicTest("has the symmetry that it claims", () -> SpatialChecks.symmetry(specimen)),
        dynamicTest("has the reach that it claims", () -> SpatialChecks.reach(specimen)),
        dynamicTest("gives the same block by block", () -> SpatialChecks.blocks(specimen)));
  }

  private void gradients() {
    SplittableRandom random = new SplittableRandom(2);
    // Rounding is flat between its jumps, and its gradient is meant to be that of no rounding.
    Probe probe =
        specimen.network().trace().roundings().isEmpty()
            ? training
            : specimen.reference(Mode.UNROUNDED);
    probe
        .run(specimen.input(), specimen.cotangent())
        .gradients()
        .forEach((key, gradient) -> {
          Tensor direction = Tensors.random(gradient.shape(), gradient.domain(), random);
          DoubleFunction<Tensor> moved = step -> outputAfterMoving(probe, key, step, direction);
          Tensor change = Tensors.plus(moved.apply(STEP), -1, moved.apply(-STEP));
          double slope = Tensors.dot(specimen.cotangent(), change) / (2 * STEP);
          assertTrue(Double.isFinite(slope), "the output is not finite");
          assertEquals(
              slope,
              Tensors.dot(gradient, direction),
              1e-5 * Math.max(1, Math.abs(slope)),
              "the slope along a random change of " + key);
        });
  }

  private Tensor outputAfterMoving(Probe probe, String key, double step, Tensor direction) {
    if (key.equals(Probe.INPUT)) {
      return probe.run(Tensors.plus(specimen.input(), step, direction)).output();
    }
    Tensor weight = Objects.requireNonNull(specimen.network().weights().get(key));
    probe.set(key, Tensors.plus(weight, step, direction));
    Tensor output = probe.run(specimen.input()).output();
    probe.set(key, weight);
    return output;
  }

  void agreement(Backend backend, Precision precision) {
    double tolerance = precision == Precision.SINGLE ? SINGLE : DOUBLE;
    Probe.Result expected = training.run(specimen.input(), specimen.cotangent());
    Probe.Result actual =
        new Probe(specimen.network(), Mode.TRAINING, backend, precision)
            .run(specimen.input(), specimen.cotangent());
    String where = " on the " + backend.name() + " backend";
    Tensors.assertClose(expected.output(), actual.output(), tolerance, "the output" + where);
    expected
        .gradients()
        .forEach((key, gradient) ->
            Tensors.assertClose(
                gradient,
                Objects.requireNonNull(actual.gradients().get(key)),
                tolerance,
                "the gradient of " + key + where));
  }

  /** Padding and ReLUs make exact zeros common. */
  private void finiteAtZero() {
    Tensor input = specimen.input();
    Probe.Result result =
        training.run(
            Tensors.of(input.shape(), input.domain(), _ -> new Complex(0, 0)),
            specimen.cotangent());
    assertFinite(result.output(), "the output");
    result.gradients().forEach((key, gradient) -> assertFinite(gradient, "the gradient of " + key));
  }

  private static void assertFinite(Tensor tensor, String what) {
    assertTrue(Double.isFinite(Tensors.dot(tensor, tensor)), what + " is not finite at zero");
  }

  private void independence() {
    Tensors.assertClose(
        specimen.predict(specimen.input()).slice(0, 1, 2),
        specimen.predict(specimen.input().slice(0, 1, 2)),
        DOUBLE,
        "a sample's prediction without the rest of its batch");
  }

  private void reload() throws IOException {
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    SavedModels.save(specimen.network(), saved);
    Network loaded =
        SavedModels.load(
            new ByteArrayInputStream(saved.toByteArray()), specimen.network().registry());
    Tensors.assertClose(
        specimen.predict(specimen.input()),
        loaded.predictor(Specimen.SETTINGS).predict(specimen.input()),
        0,
        "the prediction after loading");
  }
}
