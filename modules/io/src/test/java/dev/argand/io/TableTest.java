package dev.argand.io;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
  private static final Tensor CLEAN = Tensor.interleaved(Shape.of(2, 1), 0.5, -1.25, 3, 0.004);

  @TempDir Path folder;

  private Contents read(String text, String selection) throws IOException {
    return DataFiles.read(
        new Location(Files.writeString(folder.resolve("t.csv"), text), selection));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "I,Q\n0.5,-1.25\n3,0.004\n",
        "\ufeffi,q\r\n0.5,-1.25\r\n3,4e-3",
        "I,Q\r0.5,-1.25\r3,4E-3\r",
        "Q,I\n-1.25,0.5\n0.004,3\n",
        "sep=;\nRe;Im\n0,5;-1,25\n3;0,004\n",
        "Bench 3, second run\nSample rate,800e6\n\nx_re,x_im\n\n0.5,-1.25\n,\n3,0.004\n\n",
        "real\timag\t\n0,5\t-1,25\t\n3\t0,004\t\n",
        "\"I\",\"Q\"\n\"0,5\",\"-1,25\"\n\"3\",\"0,004\"\n",
        ",I,Q\n0,0.5,-1.25\n1,3,0.004\n",
        "Unnamed: 0,I,Q\n0,0.5,-1.25\n1,3,0.004\n",
        "I (V), Q (V)\n(V),(V)\n +0.5 , \u22121.25\n3., .004\n",
        "# re im\n  0.5  -1.25\n  3  0.004\n",
        "xReal|xImag\n0.5|-1.25\n# a pause\n3|0.004\n",
        "Idata,Qdata\n0.5,-1.25\n3,0.004\n",
        "Qin,Iin\n-1.25,0.5\n0.004,3\n",
        "RXI,RXQ\n0.5,-1.25\n3,0.004\n",
        "xreal,ximag\n0.5,-1.25\n3,0.004\n",
        "\"I\" \"Q\"\n\"1\" 0.5 -1.25\n\"2\" 3 0.004\n",
        "I,Q\n0,0.5,-1.25\n1,3,0.004\n",
        "I,Q\nfirst,0.5,-1.25\nsecond,3,0.004\n",
        "z\n0.5 - 1.25im\n3 + 0.004im\n",
        " (5.0e-01-1.25e+00j)\n (3.0e+00+4.0e-03j)\n",
      })
  void aTableAsPeopleSaveItReadsLikeTheCleanOne(String text) throws IOException {
    assertThat(read(text, "").values().read()).isEqualTo(CLEAN);
  }

  @Test
  void unicodeTextFromASpreadsheetIsRead() throws IOException {
    Path file =
        Files.writeString(folder.resolve("t.txt"), "\ufeffI\tQ\n0.5\t-1.25\n3\t0.004\n", UTF_16LE);
    assertThat(DataFiles.read(file.toString()).values().read()).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @CsvSource({
    "1+2i, 1, 2", "1+2j, 1, 2", "' (1.0e+00+2.0e+00j)', 1, 2", "1 + 2im, 1, 2", "(1+-2j), 1, -2",
    "1e-3-2e-3j, 0.001, -0.002", "2j, 0, 2", "1-i, 1, -1", "-i, 0, -1", "1+2*I, 1, 2"
  })
  void everySpellingOfAComplexCellIsRead(String cell, double re, double im) throws IOException {
    assertThat(read("z\n7\n" + cell + "\n", "").values().read().get(1))
        .isEqualTo(new Complex(re, im));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "I,Q/1.5,2/3.5,/4.5,5|line 3, column 2 (Q): the cell is empty",
        "I,Q/,2/3.5,1/4.5,5|line 2, column 1 (I): the cell is empty",
        "I,Q/1.5,oops/3.5,1/4.5,5|line 2, column 2 (Q): 'oops' is not a number",
        "I,Q/nan,nan/3.5,1/4.5,5|line 2, column 1 (I): 'nan' is not a finite number",
        "I,Q/1.5,2/#NUM!,1/4.5,5|line 3, column 1 (I): '#NUM!' is not a finite number",
        "I,Q/1.5,2/1e999,1|line 3, column 1 (I): '1e999' is not a finite number",
        "I,Q/1.5,2/I,Q/4.5,5/1,2|line 3, column 1 (I): 'I' is not a number",
        "I,Q/1.5,2/1,2,3/4.5,5/1,2|line 3 has 3 columns, but the table has 2",
        "I,Q/1.5,2/1d,0x2/4.5,5/1,1|'1d' is not a number",
        "a;b/1.234,5;2/1,5;3|'1.234,5' is not a number",
        "a;b/1.234;2/1,5;3|use one decimal mark",
        "a,b/\"1,234\",2/\"5,678\",3|may have a decimal comma or a thousands separator",
        "a,b/(1.5),2/(2.5),3|line 2, column 1 (a): '(1.5)' is not",
        "1,5/2,25|may be two columns or a decimal comma",
        "0,1/0.5,0.25/0.1,0.2|pandas",
        "x,label/1.5,cat/2.5,dog|pick the columns",
        "x/\"1,200.5\"/\"1,100.5\"/900.5/800.5/700.5|line 2, column 1 (x): '1,200.5' is not",
        "12%/0.5/0.25|line 1, column 1: '12%' is not",
        "x/1.5/\"\"/2.5/3.5|line 3, column 1 (x): the cell is empty",
        "I,Q/7,1.5,2/3,2.5,1|line 1 has one cell fewer than the rows",
        "/ /|the table is empty",
      })
  void whatIsWrongOrAmbiguousIsNamed(String lines, String message) {
    assertThatThrownBy(() -> read(lines.replace('/', '\n'), ""))
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining("t.csv")
        .hasMessageContaining(message);
  }

  @Test
  void oneColumnWithDecimalCommasIsOneColumn() throws IOException {
    Contents table = read("gain\n0,05\n1,5\n", "");
    assertThat(table.values().read()).isEqualTo(Tensor.real(Shape.of(2, 1), 0.05, 1.5));
    assertThat(table.columns()).containsExactly("gain");
  }

  @Test
  void columnsArePickedByNamePairOrNumber() throws IOException {
    String text = "time,x_re,Land Cover,x_im,gain\n0,1,sea,2,3\n1,4,old town,5,6\n2,7,sea,8,9\n";
    Tensor both = Tensor.interleaved(Shape.of(3, 2), 3, 0, 1, 2, 6, 0, 4, 5, 9, 0, 7, 8);
    assertThat(read(text, "GAIN,x").values().read()).isEqualTo(both);
    assertThat(read(text, "5,X-im,2").values().read()).isEqualTo(both);
    assertThat(read(text, "gain,x").columns()).containsExactly("gain", "x");
    Contents labels = read(text, "land_cover");
    assertThat(labels.classes()).containsExactly("old town", "sea");
    assertThat(labels.values().read().toDoubles()).containsExactly(1, 0, 1);
    assertThatThrownBy(() -> read(text, "gian")).hasMessageContaining("did you mean 'gain'");
  }

  @Test
  void aListOfNamesIsReadWithOrWithoutAHeader() throws IOException {
    for (String header : List.of("", "label\n")) {
      Contents labels = read(header + "class 1\nclass 2\nclass 1\n", "");
      assertThat(labels.classes()).containsExactly("class 1", "class 2");
      assertThat(labels.values().read().toDoubles()).containsExactly(0, 1, 0);
    }
  }

  @Test
  void aClassMayBeNamedLikeAMissingValueOrANumber() throws IOException {
    assertThat(read("label\nwifi\nnone\nnone\nlte\nnone\n", "").classes())
        .containsExactly("lte", "none", "wifi");
    assertThat(read("x,label\n1,wifi\n2,lte\n3,None\n4,None\n5,lte\n", "label").classes())
        .containsExactly("None", "lte", "wifi");
    Contents mixed = read("label\nA\n7\nB\nA\n7\nB\n", "");
    assertThat(mixed.classes()).containsExactly("7", "A", "B");
    assertThat(mixed.values().read().toDoubles()).containsExactly(1, 0, 2, 1, 0, 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.csv", "t.tsv"})
  void writingThenReadingIsExact(String name) {
    Random random = new Random(1);
    Tensor numbers =
        Tensor.generateComplex(
            Shape.of(400, 3),
            _ -> new Complex(Math.scalb(random.nextGaussian(), random.nextInt(-99, 99)), -0.0));
    for (Precision precision : Precision.values()) {
      DataFiles.write(folder.resolve(name), Contents.array(DataArray.of(numbers.to(precision))));
      assertThat(DataFiles.read(folder.resolve(name).toString()).values().read(precision))
          .isEqualTo(numbers.to(precision));
    }
  }

  @Test
  void wordsThatOnlyLookLikePartsStayRealColumns() throws IOException {
    assertThat(read("report,import,time,tree\n1.5,2,3,4\n", "").columns()).hasSize(4);
  }

  @Test
  void aModelThatKnowsTwoRealColumnsStillGetsThem() throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), "Qin,Iin\n1.5,2\n");
    assertThat(DataFiles.read(new Location(file, ""), List.of("Iin", "Qin")).values().read())
        .isEqualTo(Tensor.real(Shape.of(1, 2), 2.0, 1.5));
  }

  @Test
  void classNamesInAnotherEncodingAreRefusedButNumbersAreRead() throws IOException {
    String text = "усиление,label\n" + "1.5,лес\n2.5,луг\n".repeat(2);
    Path file = Files.writeString(folder.resolve("t.csv"), text, Charset.forName("windows-1251"));
    assertThatThrownBy(() -> DataFiles.read(file + ":label")).hasMessageContaining("not UTF-8");
    assertThat(DataFiles.read(file + ":1").values().read().re(1)).isEqualTo(2.5);
  }

  @Test
  void aRowPastTheLimitIsRefused() {
    assertThatThrownBy(() -> read("1,".repeat(1 << 20) + "1\n", ""))
        .hasMessageContaining("line 1 is over the limit of 1048576 columns");
  }

  @Test
  void namesThatLookLikeFormulasComeBackAsWritten() {
    List<String> names = List.of("-10dB", "'-10dB", "'tis", "@home", "-10dB");
    DataFiles.write(folder.resolve("t.csv"), Contents.names(names));
    assertThat(DataFiles.read(folder.resolve("t.csv").toString()).classes())
        .containsExactlyInAnyOrderElementsOf(names.subList(0, 4));
  }

  @Test
  void namesStayTextInASpreadsheet() {
    DataFiles.write(folder.resolve("t.csv"), Contents.names(List.of("=SUM(A1)", "a,b", "-1")));
    assertThat(folder.resolve("t.csv")).hasContent("y\n'=SUM(A1)\n\"a,b\"\n-1\n");
  }
}
