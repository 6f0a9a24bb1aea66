package dev.argand.store;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.store.safetensors.Safetensors;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** What this module's tests share. */
final class Fixtures {
  static final Registry PLUGINS = Registry.load();
  static final Path FOLDER = Path.of("src/test/resources");
  static final RunSettings EXACT =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE).withThreads(1);

  private Fixtures() {}

  /** A model that the first release saved. */
  static Path released(String name) {
    return FOLDER.resolve("format-1/" + name + ".safetensors");
  }

  static Tensor releasedArray(String name) {
    Map<String, Tensor> all = Safetensors.read(released("predictions")).tensors();
    return all.get(name);
  }

  static Network network(String text) {
    return Network.of(ModelFiles.parse(text), PLUGINS);
  }

  static double[] predict(Network network, Tensor input) {
    return network.predictor(EXACT).predict(input).toDoubles();
  }

  static byte[] bytes(Network network) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    SavedModels.save(network, out);
    return out.toByteArray();
  }

  static Network load(byte[] bytes, Registry registry) {
    return SavedModels.load(new ByteArrayInputStream(bytes), registry);
  }
}
