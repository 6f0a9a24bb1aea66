package dev.argand.plugin.vector.codegen;

import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.plugin.vector.codegen.Emitter.Counter;
import dev.argand.plugin.vector.codegen.Emitter.Int;
import dev.argand.plugin.vector.codegen.Emitter.Literal;
import dev.argand.plugin.vector.codegen.Emitter.Table;
import dev.argand.plugin.vector.plain.Blocks;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * A small call of a kernel on scratch data, which shows HotSpot every path that real calls take.
 *
 * <p>It is worked out while the kernel is emitted. An argument that bounds a loop gets a few trips,
 * any other argument is 0, and all entries of the two tables are one small number. So addresses
 * stay near the start of the arrays, whatever the arguments mean.
 */
final class Rehearsal {
  /** HotSpot unrolls an innermost loop no further than it has seen it run. */
  private static final int INNER_TRIPS = 24;

  private static final int OUTER_TRIPS = 2;
  private static final int TABLE_ENTRY = 16;
  private static final int[] TABLE = new int[4096];

  static {
    Arrays.fill(TABLE, TABLE_ENTRY);
  }

  private final Map<Int, Integer> argumentIndices = new HashMap<>();
  private final Kernel.Spec spec;
  private final int[] arguments = new int[TABLE.length];
  private int variableLoops;
  private boolean takesList;

  Rehearsal(Kernel.Spec spec) {
    this.spec = spec;
  }

  void noteList() {
    takesList = true;
  }

  void noteRead(Counter counter, Table table, Int index) {
    if (table == Table.CALL && index instanceof Literal(int argument)) {
      argumentIndices.put(counter, argument);
    }
  }

  /** Emits a loop's body, which shows whether the loop is innermost. */
  void noteLoop(Int to, Int step, Runnable body) {
    int before = to instanceof Literal ? variableLoops : ++variableLoops;
    body.run();
    Integer bound = argumentIndices.get(to);
    if (bound != null) {
      int trips = variableLoops == before ? INNER_TRIPS : OUTER_TRIPS;
      arguments[bound] = trips * (step instanceof Literal(int size) ? size : 1);
    }
  }

  /** The call. Its numbers vary, so that a kernel without vectors takes both ways of a choice. */
  Runnable on(Kernel.Code code) {
    Blocks<Object> blocks = Blocks.of(spec.species().precision());
    int length = 2 * WorkerMemory.SCRATCH;
    Object numbers = blocks.allocate(1, length)[0];
    Object room = blocks.allocate(1, length + spec.reach(INNER_TRIPS))[0];
    for (int at = 0; at < length; at++) {
      blocks.set(numbers, at, (at * 7 % 11 - 5) / 2.0);
    }
    Object first = takesList ? Collections.nCopies(WorkerMemory.ARRAYS, room).toArray() : room;
    return () -> {
      System.arraycopy(numbers, 0, room, 0, length);
      code.run(first, room, room, room, TABLE, TABLE, arguments);
    };
  }
}
