package dev.argand.nn.internal;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;

/** A list under {@code train} may also be one text, with commas between its items. */
public final class Items {
  private static final Splitter COMMAS =
      Splitter.on(',').trimResults(CharMatcher.anyOf(" []")).omitEmptyStrings();

  private Items() {}

  /** The items of a setting that takes a list. A table stays as it is, for its reader to judge. */
  public static Object of(Object value) {
    return value instanceof List<?> || value instanceof Map<?, ?>
        ? value
        : COMMAS.splitToList(value.toString());
  }
}
