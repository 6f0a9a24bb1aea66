package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.store.safetensors.Safetensors;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ManualTest extends Workspace {
  @Test
  void theCommandsOfTheManualRun() throws IOException {
    String page = Files.readString(ROOT.resolve("docs/command-line.md"));
    write("filter.yaml", page.replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1"));
    Tensor input = noise(1, 200);
    write("in.csv", input);
    write("out.csv", filtered(input));
    Tensor taps = Tensor.interleaved(Shape.of(1, 1, 5), 0, 0, 0.5, 0, 0, 2, 0, 0, 0, 0);
    Tensor bias = Tensor.interleaved(Shape.of(1), 0, 0);
    new Safetensors(
            Map.of(
                "conv1.weight", taps.to(Precision.SINGLE), "conv1.bias", bias.to(Precision.SINGLE)),
            Map.of())
        .write(file("torch.safetensors"));

    List<String> commands = page.lines().filter(line -> line.startsWith("tools/argand ")).toList();
    assertThat(commands).hasSizeGreaterThan(4);
    for (String command : commands) {
      succeed(command.substring("tools/argand ".length()).replaceAll("\\S+\\.\\w+", "@$0"));
    }
    assertClose(read("predicted.mat").reshape(input.shape()), filtered(input));
    assertClose(read("y.npy"), filtered(input));
  }
}
