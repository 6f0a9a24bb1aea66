package dev.argand.io.table;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/**
 * Reads a cell as a real or complex number, in the spellings of NumPy, MATLAB, Julia and people.
 */
final class Cell {
  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)[-+]?(nan|inf|infinity)|n/?a|null|none|#[a-z/0]+[!?]?|-|\\?|\\([\\d.,]+\\)");

  private static final Pattern LIKE_A_FORMULA = Pattern.compile("'*+\\s*+[-=+@]");

  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> 10 * power).limit(23).toArray();

  double re;
  double im;
  boolean isComplex;

  /** The decimal marks of the last cell. */
  boolean hasComma;

  boolean hasPoint;

  private char[] text = new char[64];
  private int length;
  private int at;

  static boolean isNumber(String text) {
    return new Cell().parse(text.toCharArray(), 0, text.length());
  }

  /** Whether the text is a number or a program's word for the lack of one. */
  static boolean isValue(String text) {
    return isNumber(text) || MISSING.matcher(text).matches();
  }

  /** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
  static String escaped(String name) {
    return LIKE_A_FORMULA.matcher(name).lookingAt() && !isNumber(name) ? "'" + name : name;
  }

  /** The name that was written as this cell. */
  static String unescaped(String text) {
    return text.startsWith("'") && escaped(text.substring(1)).equals(text)
        ? text.substring(1)
        : text;
  }

  static boolean isSpace(char letter) {
    return letter <= ' ' || letter == '\u00a0';
  }

  /** Reads a number into this cell's fields, or returns false. */
  boolean parse(char[] source, int from, int count) {
    return parsePlain(source, from, count) || parseAny(source, from, count);
  }

  /** The usual cell, a short decimal: both its digits and its power of ten are exact doubles. */
  private boolean parsePlain(char[] source, int from, int count) {
    boolean negative = count > 0 && source[from] == '-';
    long digits = 0;
    int point = -1;
    int first = negative ? 1 : 0;
    for (int i = first; i < count; i++) {
      char letter = source[from + i];
      if (letter >= '0' && letter <= '9' && digits < (1L << 53) / 10 - 1) {
        digits = 10 * digits + (letter - '0');
      } else if (letter == '.' && point < 0) {
        point = i;
      } else {
        return false;
      }
    }
    int decimals = point < 0 ? 0 : count - point - 1;
    if (count - first <= (point < 0 ? 0 : 1) || decimals >= POWERS_OF_TEN.length) {
      return false;
    }
    re = (negative ? -1.0 : 1.0) * (double) digits / POWERS_OF_TEN[decimals];
    im = 0;
    isComplex = false;
    hasComma = false;
    hasPoint = point >= 0;
    return true;
  }

  private boolean parseAny(char[] source, int from, int count) {
    load(source, from, count);
    re = 0;
    im = 0;
    isComplex = false;
    boolean bracketed = length > 2 && text[0] == '(' && text[length - 1] == ')';
    if (bracketed) {
      at++;
      length--;
    }
    double first = term();
    if (isComplex) {
      im = first;
    } else {
      re = first;
      skipSpaces();
      if (at < length) {
        boolean signed = text[at] == '+' || text[at] == '-';
        if (text[at] == '+' && at + 1 < length) {
          at++;
          skipSpaces();
        }
        im = signed ? term() : Double.NaN;
        im = isComplex ? im : Double.NaN;
      }
    }
    // Accountants put negative numbers in brackets, so only a complex one may have them.
    return at == length && (isComplex || !bracketed) && !Double.isNaN(re) && !Double.isNaN(im);
  }

  private void load(char[] source, int from, int count) {
    int to = from + count;
    while (from < to && isSpace(source[from])) {
      from++;
    }
    while (to > from && isSpace(source[to - 1])) {
      to--;
    }
    length = to - from;
    text = length < text.length ? text : Arrays.copyOf(text, 2 * length);
    System.arraycopy(source, from, text, 0, length);
    at = 0;
    hasComma = false;
    hasPoint = false;
    for (int i = 0; i < length; i++) {
      // Typeset minus signs, and decimal commas.
      if (text[i] == '\u2212') {
        text[i] = '-';
      } else if (text[i] == ',') {
        text[i] = '.';
        hasComma = true;
      } else {
        hasPoint |= text[i] == '.';
      }
    }
  }

  /** A signed number with or without the imaginary unit; NaN if there is none. */
  private double term() {
    boolean negative = skip('-');
    boolean signed = negative || skip('+');
    skipSpaces();
    int start = at;
    int digits = skipDigits();
    digits += skip('.') ? skipDigits() : 0;
    if (digits > 0 && (skip('e') || skip('E'))) {
      var _ = skip('-') || skip('+');
      if (skipDigits() == 0) {
        return Double.NaN;
      }
    }
    // A bare "i" is the name of a column, not a number.
    boolean bareUnit = at == start && (signed || start > 1);
    double value =
        digits > 0
            ? JavaDoubleParser.parseDouble(text, start, at - start)
            : bareUnit ? 1 : Double.NaN;
    isComplex = at < length && skipUnit();
    return digits == 0 && !isComplex ? Double.NaN : negative ? -value : value;
  }

  private boolean skipUnit() {
    int start = at;
    skipSpaces();
    var _ = skip('*');
    if (skip('i')) {
      var _ = skip('m');
      return true;
    }
    if (skip('j') || skip('I') || skip('J')) {
      return true;
    }
    at = start;
    return false;
  }

  private boolean skip(char letter) {
    if (at < length && text[at] == letter) {
      at++;
      return true;
    }
    return false;
  }

  private int skipDigits() {
    int start = at;
    while (at < length && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at - start;
  }

  private void skipSpaces() {
    while (at < length && isSpace(text[at])) {
      at++;
    }
  }
}
