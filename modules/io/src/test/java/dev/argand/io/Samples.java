package dev.argand.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import java.util.HexFormat;

/** Files put together byte by byte, as the formats' specifications lay them out. */
final class Samples {
  private Samples() {}

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  static byte[] npy(String type, boolean fortran, String shape, String body) {
    String header =
        "{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n"
            .formatted(
                type.startsWith("[") ? type : "'" + type + "'", fortran ? "True" : "False", shape);
    return Bytes.concat(
        hex("93 4e554d5059 0100 %02x00".formatted(header.length())),
        header.getBytes(ISO_8859_1),
        hex(body));
  }

  static String sigmf(String global, String captures, String annotations) {
    return "{'global': {%s}, 'captures': [%s], 'annotations': [%s]}"
        .formatted(global, captures, annotations)
        .replace('\'', '"');
  }
}
