package com.example;

import dev.argand.core.*;
import dev.argand.core.backend.*;
import dev.argand.core.formula.*;
import dev.argand.core.graph.*;
import dev.argand.core.plugin.*;
import dev.argand.testkit.*;
import java.util.*;
import java.util.function.*;

class EchoTest extends LayerContract {
  EchoTest() {
    super(
        "echo",
        "{input: {shape: [2, 9], type: complex}, layers: [echo: 3]}",
        "{input: {shape: [1, 5], type: real, periodic: true}, layers: [echo]}");
  }
}
