package dev.argand.onnx.file;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import dev.argand.core.plugin.Registry;
import dev.argand.onnx.file.OnnxGraph.Initializer;
import dev.argand.onnx.file.OnnxGraph.Operation;
import dev.argand.onnx.file.OnnxGraph.Port;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes the format's messages. Each method is one message, and names the fields that it sets. */
final class Protobuf {
  /** The first set of operators that has DFT, and the version of the format that came with it. */
  private static final int OPERATOR_SET = 17;

  private static final int FORMAT_VERSION = 8;

  private Protobuf() {}

  /** The kinds of attribute, with the number of each and the field that holds its value. */
  private enum Attribute {
    INTEGER(2, 3),
    TEXT(3, 4),
    GRAPH(5, 6),
    INTEGERS(7, 8);

    final int code;
    final int field;

    Attribute(int code, int field) {
      this.code = code;
      this.field = field;
    }
  }

  /** A message without generated classes: protobuf holds its fields by number. */
  private static final class Message {
    private final UnknownFieldSet.Builder fields = UnknownFieldSet.newBuilder();

    /** Sets a field to a number, text, bytes or message; a list makes it a repeated one. */
    Message with(int number, Object value) {
      Field.Builder field = Field.newBuilder();
      for (Object item : value instanceof List<?> items ? items : List.of(value)) {
        switch (item) {
          case Number whole -> field.addVarint(whole.longValue());
          case String text -> field.addLengthDelimited(ByteString.copyFromUtf8(text));
          case Message inner -> field.addLengthDelimited(inner.fields.build().toByteString());
          default -> field.addLengthDelimited((ByteString) item);
        }
      }
      fields.addField(number, field.build());
      return this;
    }
  }

  static byte[] model(
      OnnxGraph graph, Map<String, Initializer> arrays, Map<String, String> metadata) {
    List<Message> properties =
        metadata.entrySet().stream()
            .map(each -> new Message().with(/* key */ 1, each.getKey()).with(2, each.getValue()))
            .toList();
    return new Message()
        .with(/* format version */ 1, FORMAT_VERSION)
        .with(/* producer */ 2, "Argand")
        .with(/* its version */ 3, Registry.VERSION)
        .with(/* graph */ 7, graph(graph, arrays))
        .with(/* operator set */ 8, new Message().with(/* version */ 2, OPERATOR_SET))
        .with(/* metadata */ 14, properties)
        .fields
        .build()
        .toByteArray();
  }

  private static Message graph(OnnxGraph graph, Map<String, Initializer> arrays) {
    return new Message()
        .with(/* nodes */ 1, graph.operations().stream().map(Protobuf::node).toList())
        .with(/* name */ 2, graph.outputs().getFirst().name())
        .with(/* initializers */ 5, arrays.entrySet().stream().map(Protobuf::tensor).toList())
        .with(/* inputs */ 11, graph.inputs().stream().map(Protobuf::valueInfo).toList())
        .with(/* outputs */ 12, graph.outputs().stream().map(Protobuf::valueInfo).toList());
  }

  private static Message node(Operation operation) {
    Map<String, ?> sorted = new TreeMap<>(operation.attributes());
    return new Message()
        .with(/* inputs */ 1, operation.inputs())
        .with(/* outputs */ 2, operation.outputs())
        .with(/* name */ 3, operation.name())
        .with(/* operator */ 4, operation.operator())
        .with(/* attributes */ 5, sorted.entrySet().stream().map(Protobuf::attribute).toList());
  }

  private static Message attribute(Map.Entry<String, ?> attribute) {
    Object value = attribute.getValue();
    Attribute kind =
        switch (value) {
          case Number _ -> Attribute.INTEGER;
          case String _ -> Attribute.TEXT;
          case OnnxGraph _ -> Attribute.GRAPH;
          default -> Attribute.INTEGERS;
        };
    return new Message()
        .with(/* name */ 1, attribute.getKey())
        .with(kind.field, value instanceof OnnxGraph inner ? graph(inner, Map.of()) : value)
        .with(/* kind */ 20, kind.code);
  }

  private static Message tensor(Map.Entry<String, Initializer> array) {
    return new Message()
        .with(/* shape */ 1, array.getValue().shape())
        .with(/* element type */ 2, array.getValue().type().code())
        .with(/* name */ 8, array.getKey())
        .with(/* raw entries */ 9, array.getValue().entries());
  }

  private static Message valueInfo(Port port) {
    Message tensor = new Message().with(/* element type */ 1, port.type().code());
    if (!port.sizes().isEmpty()) {
      List<Message> axes =
          port.sizes().stream()
              .map(size -> new Message().with(size instanceof Number ? 1 : /* name */ 2, size))
              .toList();
      tensor.with(/* shape */ 2, new Message().with(/* axes */ 1, axes));
    }
    return new Message()
        .with(/* name */ 1, port.name())
        .with(/* type */ 2, new Message().with(/* tensor */ 1, tensor));
  }
}
