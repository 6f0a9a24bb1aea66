import org.jspecify.annotations.NullMarked;

/** JMH benchmarks of the vector backend's kernels. JMH runs them from the class path. */
@NullMarked
module dev.argand.bench {
  requires dev.argand.compiler;
  requires dev.argand.core;
  requires jdk.incubator.vector;
  requires jdk.management;
  requires jmh.core;
  requires static org.jspecify;
}
