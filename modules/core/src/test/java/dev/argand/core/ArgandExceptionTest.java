package dev.argand.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.plugin.Origin;
import org.junit.jupiter.api.Test;

class ArgandExceptionTest {
  @Test
  void aFrontEndRewordsTheRemedyWhereverTheFaultWasPlaced() {
    ArgandException fault =
        Origin.NONE
            .locate("layer 0", new ArgandException("too big", Remedy.MORE_HEAP))
            .at("m.yaml");
    assertThat(fault).hasMessage("m.yaml: layer 0: too big; " + Remedy.MORE_HEAP);
    assertThat(fault.remedy()).contains(Remedy.MORE_HEAP);
    assertThat(fault.message(_ -> "buy more")).isEqualTo("m.yaml: layer 0: too big; buy more");
  }
}
