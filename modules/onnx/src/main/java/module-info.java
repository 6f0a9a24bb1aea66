import org.jspecify.annotations.NullMarked;

/** Export to ONNX. Apart from the other libraries, since protobuf is an automatic module. */
@NullMarked
module dev.argand.onnx {
  requires transitive dev.argand.nn;
  requires com.google.common;
  requires com.google.protobuf;
  requires dev.argand.compiler;

  exports dev.argand.onnx;
}
