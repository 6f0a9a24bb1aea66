import org.jspecify.annotations.NullMarked;

/** The command line: the one module that prints. */
@NullMarked
module dev.argand.cli {
  requires com.google.common;
  requires dev.argand.compiler;
  requires dev.argand.io;
  requires dev.argand.job;
  requires dev.argand.onnx;
  requires dev.argand.report;
  requires dev.argand.store;
  requires dev.argand.theory;
  requires dev.argand.train;
  requires info.picocli;
  requires jdk.management;

  opens dev.argand.cli to
      info.picocli;
  opens dev.argand.cli.command to
      info.picocli;
  opens dev.argand.cli.common to
      info.picocli;
  opens dev.argand.cli.saved to
      info.picocli;
  opens dev.argand.cli.theory to
      info.picocli;
}
