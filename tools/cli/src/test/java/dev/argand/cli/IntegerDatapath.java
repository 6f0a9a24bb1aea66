package dev.argand.cli;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import tools.jackson.databind.JsonNode;

/** Layers in integer arithmetic, as hardware would build them from a file of integers alone. */
record IntegerDatapath(JsonNode file) {
  /** Integers by channel and position, over 2 to the power of {@code fraction}. */
  @SuppressWarnings("ArrayRecordComponent")
  record Words(long[][] re, long[][] im, int fraction) {
    static Words zeros(int channels, int length, int fraction) {
      return new Words(new long[channels][length], new long[channels][length], fraction);
    }

    int length() {
      return re[0].length;
    }

    Words map(int newFraction, LongBinaryOperator real, LongBinaryOperator imaginary) {
      Words y = zeros(re.length, length(), newFraction);
      for (int channel = 0; channel < re.length; channel++) {
        for (int at = 0; at < length(); at++) {
          y.re[channel][at] = real.applyAsLong(re[channel][at], im[channel][at]);
          y.im[channel][at] = imaginary.applyAsLong(re[channel][at], im[channel][at]);
        }
      }
      return y;
    }
  }

  private JsonNode format(String key) {
    return file.get("activations").get(key);
  }

  /** Adds half a step, divides by the step and saturates; the multiplier then goes back in. */
  Words register(String key, Words wide) {
    int fraction = format(key).get("fraction_bits").asInt();
    long most = (1L << (format(key).get("bits").asInt() - 1)) - 1;
    long multiplier = format(key).path("multiplier").asLong(1);
    int shift = wide.fraction - fraction;
    int spare = Math.max(0, 1 - shift);
    long step = multiplier << (shift + spare);
    LongBinaryOperator narrow =
        (word, _) ->
            multiplier * Math.clamp(Math.floorDiv((word << spare) + step / 2, step), ~most, most);
    return wide.map(fraction, narrow, (re, im) -> narrow.applyAsLong(im, re));
  }

  /** With zero padding, and the kernel centred. */
  Words conv(String key, Words x) {
    JsonNode weight = file.get("weights").get(key + ".weight");
    JsonNode bias = file.get("weights").path(key + ".bias");
    int taps = weight.get("shape").get(2).asInt();
    int ofProducts = x.fraction + weight.get("fraction_bits").asInt();
    int ofBias = bias.path("fraction_bits").asInt(0);
    int fraction = Math.max(ofProducts, ofBias);
    Words sum = Words.zeros(weight.get("shape").get(0).asInt(), x.length(), fraction);
    for (int out = 0; out < sum.re.length; out++) {
      Arrays.fill(sum.re[out], bias.path("re").path(out).asLong(0) << (fraction - ofBias));
      Arrays.fill(sum.im[out], bias.path("im").path(out).asLong(0) << (fraction - ofBias));
      for (int entry = 0; entry < x.re.length * taps; entry++) {
        int index = out * x.re.length * taps + entry;
        long re = weight.get("re").get(index).asLong() << (fraction - ofProducts);
        long im = weight.path("im").path(index).asLong(0) << (fraction - ofProducts);
        int in = entry / taps;
        for (int at = 0; at < x.length(); at++) {
          int from = at + entry % taps - (taps - 1) / 2;
          if (from >= 0 && from < x.length()) {
            sum.re[out][at] += re * x.re[in][from] - im * x.im[in][from];
            sum.im[out][at] += re * x.im[in][from] + im * x.re[in][from];
          }
        }
      }
    }
    return register(key + ".output", sum);
  }

  /** An integer square root, with spare bits for the rounding. */
  Words modulus(String key, Words x) {
    int spare = 12;
    LongBinaryOperator root =
        (re, im) -> BigInteger.valueOf((re * re + im * im) << (2 * spare)).sqrt().longValue();
    return register(key + ".output", x.map(x.fraction + spare, root, (_, _) -> 0));
  }

  /** What a table would hold for each input. */
  Words tanh(String key, Words x) {
    int fraction = 40;
    LongBinaryOperator entry =
        (re, _) ->
            (long)
                Math.floor(Math.scalb(Math.tanh(Math.scalb((double) re, -x.fraction)), fraction));
    return register(key + ".output", x.map(fraction, entry, (_, _) -> 0));
  }

  Words toComplex(String key, Words x) {
    int half = x.re.length / 2;
    return register(
        key + ".output",
        new Words(Arrays.copyOf(x.re, half), Arrays.copyOfRange(x.re, half, 2 * half), x.fraction));
  }

  Words product(String key, Words a, Words b) {
    Words y = Words.zeros(a.re.length, a.length(), a.fraction + b.fraction);
    for (int c = 0; c < a.re.length; c++) {
      for (int at = 0; at < a.length(); at++) {
        y.re[c][at] = a.re[c][at] * b.re[c][at] - a.im[c][at] * b.im[c][at];
        y.im[c][at] = a.re[c][at] * b.im[c][at] + a.im[c][at] * b.re[c][at];
      }
    }
    return register(key + ".output", y);
  }
}
