package dev.argand.theory;

import dev.argand.theory.ModelVerdict.Answer;
import java.util.List;

/** An answer about a family, with its reasons. */
record Finding(Answer answer, List<String> reasons) {
  static Finding yes(String... reasons) {
    return new Finding(Answer.YES, List.of(reasons));
  }

  static String sentence(String clause) {
    return Character.toUpperCase(clause.charAt(0)) + clause.substring(1) + ".";
  }

  static Finding unknown(String... reasons) {
    return new Finding(Answer.UNKNOWN, List.of(reasons));
  }
}
