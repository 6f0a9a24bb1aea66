package dev.argand.store.safetensors;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.argand.core.Tensor;
import dev.argand.core.internal.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;

/**
 * A saved model's checksum. It covers the content and not the layout, so a file that another tool
 * rewrites with the same arrays and metadata stays valid. Saved files depend on every detail here.
 */
final class Checksum {
  private Checksum() {}

  static String of(Map<String, Tensor> tensors, Map<String, String> metadata) {
    CRC32 crc = new CRC32();
    try (OutputStream out = new CheckedOutputStream(OutputStream.nullOutputStream(), crc)) {
      for (Map.Entry<String, String> entry : new TreeMap<>(metadata).entrySet()) {
        text(entry.getKey(), out);
        text(entry.getValue(), out);
      }
      for (Map.Entry<String, Tensor> entry : new TreeMap<>(tensors).entrySet()) {
        Tensor tensor = entry.getValue();
        text(entry.getKey(), out);
        text(ElementType.of(tensor).name(), out);
        text(Json.print(tensor.shape().toList()), out);
        Safetensors.writeData(tensor, out);
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return "crc32:" + HexFormat.of().toHexDigits((int) crc.getValue());
  }

  private static void text(String text, OutputStream out) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.write(ByteBuffer.allocate(4).order(LITTLE_ENDIAN).putInt(bytes.length).array());
    out.write(bytes);
  }
}
