package dev.argand.cli.theory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import com.google.common.xml.XmlEscapers;
import dev.argand.compiler.FormulaEvaluator;
import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.IfExists;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.internal.AtomicFile;
import dev.argand.core.plugin.Activation;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A picture of a complex function. The hue is its phase, with red for positive values; zeros are
 * black, large values pale, and each band doubles the modulus.
 */
final class DomainColouring {
  /** Odd, so that the middle row and column lie on the axes, where cuts are. */
  private static final int SIDE = 513;

  private static final int UNDEFINED = 0x808080;
  private static final int TICK = 6;

  private DomainColouring() {}

  static Optional<Path> write(
      Activation.Resolved function, double range, Path file, IfExists policy) {
    String format = MoreFiles.getFileExtension(file).toLowerCase(Locale.ROOT);
    if (!List.of("png", "svg").contains(format)) {
      throw new ArgandException(file + ": a plot's name must end in .png or .svg");
    }
    if (!(range > 0 && Double.isFinite(range))) {
      throw new ArgandException("--range must be a positive number, not " + range);
    }
    Formula formula = function.initialFormula();
    Formula shown =
        function.domain() == Domain.REAL
            ? formula.substitute("z", Formula.z().apply(Op.RE))
            : formula;
    FormulaEvaluator evaluator = FormulaEvaluator.of(shown, List.of("z"));
    int middle = SIDE / 2;
    byte[] png =
        Png.of(
            SIDE,
            (x, y) -> {
              boolean tick =
                  (x == middle && Math.abs(y - middle) > middle - TICK)
                      || (y == middle && Math.abs(x - middle) > middle - TICK);
              return tick
                  ? 0
                  : colour(evaluator.at(new Complex(x - middle, middle - y).times(range / middle)));
            });
    String title =
        XmlEscapers.xmlContentEscaper().escape(Ascii.truncate(shown.toString(), 72, "..."));
    byte[] bytes = format.equals("png") ? png : labelled(png, title, range).getBytes(UTF_8);
    return AtomicFile.write(file, policy, out -> out.write(bytes));
  }

  private static String labelled(byte[] png, String title, double range) {
    return """
    <svg xmlns="http://www.w3.org/2000/svg" viewBox="-44 -32 580 596" font-family="sans-serif" font-size="13" text-anchor="middle">
    <rect x="-44" y="-32" width="580" height="596" fill="#fff"/>
    <text x="256" y="-12">%s</text>
    <image width="513" height="513" href="data:image/png;base64,%s"/>
    <text y="530">-%3$s</text><text x="256" y="530">0</text><text x="513" y="530">%3$s</text>
    <text x="-22" y="10">%3$si</text><text x="-22" y="261">0</text><text x="-22" y="513">-%3$si</text>
    <text x="256" y="552">hue: phase, red at 0; black: zero; each band doubles the modulus</text>
    </svg>
    """
        .formatted(title, Base64.getEncoder().encodeToString(png), Formula.of(range));
  }

  private static int colour(Complex value) {
    double modulus = value.abs();
    if (Double.isNaN(modulus)) {
      return UNDEFINED;
    }
    double octaves = Math.clamp(Math.log(modulus) / Math.log(2), -60, 60);
    double lightness =
        (0.5 + 0.5 * Math.tanh(octaves / 8)) * (0.86 + 0.14 * (octaves - Math.floor(octaves)));
    double hue = 6 * Math.atan2(value.im(), value.re()) / Math.PI;
    double chroma = 0.9 * Math.min(lightness, 1 - lightness);
    int rgb = 0;
    for (int offset : List.of(12, 20, 16)) {
      double twelfth = (offset + hue) % 12;
      rgb =
          rgb << 8
              | (int)
                  Math.round(
                      255
                          * (lightness
                              - chroma * Math.clamp(Math.min(twelfth - 3, 9 - twelfth), -1, 1)));
    }
    return rgb;
  }
}
