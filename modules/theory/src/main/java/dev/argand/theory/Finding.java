package dev.argand.theory;

import dev.argand.theory.ModelVerdict.Answer;
import java.util.List;

/** An answer about a family, with its reasons. */
record Finding(Answer answer, List<String> reasons) {
  static Finding yes(String... reasons) {
    return new Finding(Answer.YES, List.of(reasons));
  }

  static Finding unknown(String... reasons) {
    return new Finding(Answer.UNKNOWN, List.of(reasons));
  }
}
