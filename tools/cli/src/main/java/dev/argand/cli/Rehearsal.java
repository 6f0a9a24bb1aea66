package dev.argand.cli;

import java.io.PrintWriter;
import java.io.Writer;

/** Runs the usual commands once, so that the JVM can record their classes in its start-up cache. */
public final class Rehearsal {
  private Rehearsal() {}

  /** Takes no arguments. */
  public static void main(String[] args) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    System.exit(Main.run(nowhere, nowhere, "plugins"));
  }
}
