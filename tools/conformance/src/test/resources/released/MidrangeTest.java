package com.example;

import dev.argand.core.*;
import dev.argand.core.backend.*;
import dev.argand.core.formula.*;
import dev.argand.core.graph.*;
import dev.argand.core.plugin.*;
import dev.argand.testkit.*;
import java.util.*;
import java.util.function.*;

class MidrangeTest extends PoolingContract {
  MidrangeTest() {
    super("midrange");
  }
}
