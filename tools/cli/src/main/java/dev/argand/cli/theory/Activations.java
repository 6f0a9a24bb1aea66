package dev.argand.cli.theory;

import dev.argand.core.ArgandException;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.store.ModelFiles;
import java.util.List;

/** Reads the option {@code --activation}. */
final class Activations {
  static final String HELP =
      "A name, a formula in z, or a name with options: 'modrelu: {bias: -1}'.";

  private Activations() {}

  static LayerSpec parse(String text) {
    if (!text.contains(":")) {
      return LayerSpec.activation(text);
    }
    List<LayerSpec> layers =
        ModelFiles.parse(
                "layers: [" + text + "]\ninput: {shape: [1], type: complex}", "--activation")
            .layers();
    if (layers.size() != 1) {
      throw new ArgandException(
          "--activation takes one activation; its options go in braces, as in 'modrelu: {bias: -1}'");
    }
    return layers.getFirst();
  }
}
