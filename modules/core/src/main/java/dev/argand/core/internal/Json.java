package dev.argand.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.argand.core.ArgandException;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultPrettyPrinter;

/**
 * JSON to and from maps, lists, text, numbers and booleans. It uses Jackson's streaming API, since
 * data binding would add to the start-up of every command.
 */
public final class Json {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .build();

  /** JSON's null. A member of an object that has this value is read as absent. */
  public enum Null {
    /** The only one. */
    NULL
  }

  private Json() {}

  /** Reads one value. A number is a Long where it is written as one, and otherwise a Double. */
  public static Object parse(byte[] text) {
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
      parser.nextToken();
      Object value = read(parser);
      if (parser.nextToken() != null) {
        throw new ArgandException("not JSON: more text follows its end");
      }
      return value;
    } catch (JacksonException fault) {
      String line =
          fault.getLocation() == null ? "" : " at line " + fault.getLocation().getLineNr();
      throw new ArgandException("not JSON" + line + ": " + fault.getOriginalMessage(), fault);
    }
  }

  /** As {@link #parse(byte[])}. */
  public static Object parse(String text) {
    return parse(text.getBytes(UTF_8));
  }

  private static Object read(JsonParser parser) {
    if (!parser.hasCurrentToken()) {
      throw new ArgandException("not JSON: it is empty");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, Object> map = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          String key = parser.currentName();
          if (parser.nextToken() != JsonToken.VALUE_NULL) {
            map.put(key, read(parser));
          }
        }
        yield map;
      }
      case START_ARRAY -> {
        List<Object> list = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          list.add(read(parser));
        }
        yield list;
      }
      case VALUE_NUMBER_INT -> {
        if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
          yield parser.getDoubleValue();
        }
        yield parser.getLongValue();
      }
      case VALUE_NUMBER_FLOAT -> parser.getDoubleValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> Null.NULL;
      default -> parser.getString();
    };
  }

  /** One line of ASCII. A number that is not finite is written as text. */
  public static String print(Object value) {
    return print(value, ObjectWriteContext.empty());
  }

  /** As {@link #print(Object)}, but on indented lines. */
  public static String printIndented(Object value) {
    return print(
        value,
        new ObjectWriteContext.Base() {
          @Override
          public PrettyPrinter getPrettyPrinter() {
            return new DefaultPrettyPrinter();
          }
        });
  }

  private static String print(Object value, ObjectWriteContext style) {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = FACTORY.createGenerator(style, text)) {
      write(value, generator);
    }
    return text.toString();
  }

  private static void write(Object value, JsonGenerator out) {
    switch (value) {
      case Map<?, ?> map -> {
        out.writeStartObject();
        map.forEach((key, item) -> write(item, out.writeName(key.toString())));
        out.writeEndObject();
      }
      case Iterable<?> items -> {
        out.writeStartArray();
        items.forEach(item -> write(item, out));
        out.writeEndArray();
      }
      case Object array when array.getClass().isArray() ->
          write(
              IntStream.range(0, Array.getLength(array))
                  .mapToObj(at -> Array.get(array, at))
                  .toList(),
              out);
      case Double number -> out.writeNumber(number);
      case Float number -> out.writeNumber(number);
      case Number number -> out.writeNumber(number.toString());
      case Boolean flag -> out.writeBoolean(flag);
      case null -> out.writeNull();
      case Null _ -> out.writeNull();
      default -> out.writeString(value.toString());
    }
  }
}
