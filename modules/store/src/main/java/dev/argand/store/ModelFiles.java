package dev.argand.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.internal.AtomicFile;
import dev.argand.nn.Model;
import dev.argand.store.safetensors.Sources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * Reads and writes YAML model files. A fault names the file, the line and the cause; names and
 * options are checked, with their lines, when the model becomes a network.
 */
public final class ModelFiles {
  /** The most bytes in a model file. */
  public static final int MAX_BYTES = 4_000_000;

  private ModelFiles() {}

  /** Reads a file. */
  public static Model read(Path file) {
    return Sources.read(file, in -> read(in, file.toString()));
  }

  /** Reads a stream, which stays open; {@code name} stands for it in messages. */
  public static Model read(InputStream in, String name) {
    StringWriter text = new StringWriter();
    try {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new ArgandException(name + ": a model file has at most " + MAX_BYTES + " bytes");
      }
      new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
    } catch (CharacterCodingException fault) {
      throw new ArgandException(name + ": a model file must be text, saved as UTF-8", fault);
    } catch (IOException fault) {
      throw Sources.unreadable(name, fault);
    }
    return parse(text.toString(), name);
  }

  /** Reads a model file's text. */
  public static Model parse(String text) {
    return parse(text, "model");
  }

  /** Reads a model file's text; {@code name} stands for it in messages. */
  public static Model parse(String text, String name) {
    YamlReader.Value document = YamlReader.read(text, name);
    return Model.from(document.data(), document.origin());
  }

  /** Reads one value as a model file would have it, such as {@code {wave: mse}}, as plain data. */
  public static Object parseValue(String text, String name) {
    return YamlReader.read(text, name).data();
  }

  /** Writes a file, whole or not at all, and gives the name under which an earlier one is kept. */
  public static Optional<Path> write(Model model, Path file) {
    return write(model, file, IfExists.BACK_UP);
  }

  /** As {@link #write(Model, Path)}, with the choice of what becomes of an earlier file. */
  public static Optional<Path> write(Model model, Path file, IfExists policy) {
    return AtomicFile.write(file, policy, out -> out.write(model.toString().getBytes(UTF_8)));
  }
}
