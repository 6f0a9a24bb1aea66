package dev.argand.compiler.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.schedule.Balancing.Item;
import dev.argand.compiler.schedule.Balancing.Piece;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BalancingTest {
  @ParameterizedTest(name = "{0} statements on {1} threads")
  @CsvSource({
    // statements, threads, then the partitions of each statement and the most pieces of a thread
    "1, 16, 16, 1",
    "8, 4, 1, 2",
    "3, 2, 2, 3",
    "4, 16, 4, 1",
    "3, 8, 8, 3"
  })
  void equalStatementsAreCutNoFinerThanNeeded(
      int statements, int threads, int partitions, int mostPieces) {
    Piece[][] pieces =
        Balancing.of(Collections.nCopies(statements, new Item(1e6, 1024, threads)), threads);
    assertThat(Stream.of(pieces).flatMap(Stream::of))
        .hasSize(statements * partitions)
        .doesNotHaveDuplicates()
        .allMatch(piece -> piece.partitions() == partitions && piece.partition() < partitions);
    assertThat(List.of(pieces)).allMatch(own -> own.length == mostPieces);
  }

  @Test
  void ofManyStatementsOnlyThoseLeftOverAreCut() {
    Piece[][] pieces = Balancing.of(Collections.nCopies(18, new Item(1e6, 1024, 8)), 8);
    assertThat(List.of(pieces))
        .allSatisfy(own -> assertThat(own).extracting(Piece::partitions).containsExactly(1, 1, 4));
  }

  @Test
  void eachThreadGetsAPartOfEachKindOfStatement() {
    Piece[][] pieces = Balancing.of(List.of(new Item(9e6, 64, 4), new Item(3e6, 64, 4)), 4);
    assertThat(List.of(pieces))
        .allSatisfy(own -> assertThat(own).extracting(Piece::item).containsExactly(0, 1));
  }

  @Test
  void othersMakeUpForAStatementThatCannotBeCut() {
    Piece[][] pieces = Balancing.of(List.of(new Item(4e6, 1, 1), new Item(3e6, 64, 4)), 4);
    assertThat(pieces[0]).containsExactly(new Piece(0, 0, 1));
  }
}
