package dev.argand.conformance.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The links within the project lead somewhere. */
class LinksTest {
  private static final Path README = Pages.ROOT.resolve("README.md");

  /** A link to a file and, unless {@code heading} is empty, to a place in it. */
  private record Link(Path file, String heading) {
    boolean works() {
      return Files.exists(file) && (heading.isEmpty() || headings(file).contains(heading));
    }
  }

  @Test
  void everyLinkHasItsFileAndHeading() throws IOException {
    List<Path> pages = new ArrayList<>(manual());
    Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md", "tools/bench/README.md")
        .map(Pages.ROOT::resolve)
        .forEach(pages::add);
    assertThat(pages)
        .flatMap(page ->
            links(page).stream()
                .filter(link -> !link.works())
                .map(link -> Pages.ROOT.relativize(page) + " links to " + link)
                .toList())
        .isEmpty();
  }

  @Test
  void theReadmeLinksToEveryPage() throws IOException {
    assertThat(manual()).isSubsetOf(links(README).stream().map(Link::file).toList());
  }

  private static List<Path> manual() throws IOException {
    try (Stream<Path> files = Files.walk(Pages.DOCS)) {
      return files.filter(file -> file.toString().endsWith(".md")).toList();
    }
  }

  private static List<Link> links(Path page) {
    return Pages.find("\\]\\((?!https?:)([^)\\s]+)\\)", prose(page)).stream()
        .map(target -> target.split("#", 2))
        .map(parts ->
            new Link(
                parts[0].isEmpty() ? page : page.resolveSibling(parts[0]).normalize(),
                parts.length == 1 ? "" : parts[1]))
        .toList();
  }

  /** The anchors that GitHub gives a page's headings. */
  private static List<String> headings(Path page) {
    return Pages.find("(?m)^#+ (.+)", prose(page)).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\d _-]", ""))
        .map(title -> title.replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) {
    return Pages.text(page).replaceAll("(?s)```.*?```", "");
  }
}
