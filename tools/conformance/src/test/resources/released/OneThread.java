package com.example;

import dev.argand.core.*;
import dev.argand.core.backend.*;
import dev.argand.core.formula.*;
import dev.argand.core.graph.*;
import dev.argand.core.plugin.*;
import dev.argand.testkit.*;
import java.util.*;
import java.util.function.*;

public final class OneThread implements Backend {
  @Override
  public String name() {
    return "one-thread";
  }

  @Override
  public String summary() {
    return "The scalar backend on the caller's thread";
  }

  @Override
  public int priority() {
    return -1; // Below the built-in ones, so it runs only when asked for by name.
  }

  @Override
  public Executable compile(Graph graph, Precision precision, int threads) {
    return Registry.load().backend("scalar").compile(graph, precision, 1);
  }
}
