# shellcheck shell=sh
# Sourced by both launchers: fits the JVM to the user's locale, options and terminal.
# Sets jvm_options, a list of words that follows the file jvm.options.

# In the C locale the JVM cannot name a file that is not ASCII. It is also in that locale when one
# is named but not installed, and then `locale` complains.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX | C.UTF-8) export LC_ALL=C.UTF-8 ;;
  *)
    case $(locale charmap 2>&1) in
      '' | ANSI_X3.4-1968 | US-ASCII | *' '*) export LC_ALL=C.UTF-8 ;;
    esac
    ;;
esac

jvm_options=

# The JVM refuses two garbage collectors, so ours gives way to the user's.
case "${ARGAND_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" in
  *+UseSerialGC* | *+UseG1GC* | *+UseZGC* | *+UseShenandoahGC* | *+UseEpsilonGC*)
    jvm_options=-XX:-UseParallelGC
    ;;
esac

# Java cannot tell whether standard error is a terminal, or how wide. stty gives "ROWS COLUMNS".
if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ]; then
  terminal_size=$({ stty size <&3; } 3<&2 2>/dev/null) || terminal_size=0
  jvm_options="$jvm_options -Dargand.terminal.columns=${terminal_size#* }"
fi
