package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ExportTest extends Workspace {
  @Test
  void itSaysWhatTheFileTakesAndKeepsAnEarlierOne() {
    write("filter.yaml", FILTER);
    write("filter.onnx", "earlier");
    assertThat(succeed("export @filter.yaml --out @filter.onnx").out())
        .containsPattern("input x +\\[batch, 1, length, 2]")
        .containsPattern("length +1 to ");
    assertThat(file("filter.onnx.~1~")).hasContent("earlier");

    Run stream =
        succeed("export @filter.yaml --out @filter.onnx --streaming --block 8 --overwrite --json");
    assertThat(stream.json().get("outputs").get("y").toString())
        .isEqualTo("[\"batch\",\"1\",\"8\",\"2\"]");
    assertThat(stream.json().get("delay").asString()).isEqualTo("1");
    assertThat(file("filter.onnx.~2~")).doesNotExist();
  }

  @Test
  void itSaysWhyASizeIsFixed() {
    write("flat.yaml", "{input: {shape: [1, 6], type: real}, layers: [flatten, dense: 2]}");
    assertThat(succeed("export @flat.yaml --out @flat.onnx").err())
        .contains("a spatial size is fixed", "1.weight");
  }

  @Test
  void slipsAreRefusedAndNothingIsWritten() {
    write("filter.yaml", FILTER);
    write("pooled.yaml", "{input: {shape: [1, 6], type: real}, layers: [relu, pool: mean]}");
    assertThat(refusal("export @filter.yaml --out @filter.npy")).contains(".onnx");
    assertThat(refusal("export @filter.yaml --out @a.onnx --block 4")).contains("--streaming");
    assertThat(refusal("export @filter.yaml --out @a.onnx --streaming --block 0"))
        .contains("positive");
    assertThat(refusal("export @pooled.yaml --out @a.onnx --streaming")).contains("layer 1 (pool)");
    assertThat(file("a.onnx")).doesNotExist();
  }
}
