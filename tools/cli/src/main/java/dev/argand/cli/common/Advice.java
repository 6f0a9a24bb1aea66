package dev.argand.cli.common;

import dev.argand.core.ArgandException.Remedy;

/** The libraries' advice, in the command line's words. */
public final class Advice {
  private Advice() {}

  /** The remedy as flags and commands. */
  public static String asFlags(Remedy remedy) {
    return switch (remedy) {
      case NAME_AXES ->
          "if the axes are in another order, name them with --layout, such as tn, nhwc or ntq";
      case CHOOSE_ALIGNMENT -> "--align corrects that, and --no-align goes on as it is";
      case CUT_PATCHES -> "--patches cuts the data into samples";
      case DOUBLE_PRECISION -> "use --precision double";
      case MORE_HEAP -> "allow more memory with ARGAND_OPTS=-Xmx…";
      case PICK_COLUMNS -> "pick what to read with FILE:NAME";
      case INSPECT_FILE -> "'argand inspect' shows what the file holds";
      case GIVE_WEIGHTS -> "give a model file, and this file as its --weights";
      case MAP_KEYS -> "--weights-map renames arrays or leaves them out";
      default -> remedy.toString();
    };
  }
}
