# shellcheck shell=bash
# Sourced by the scripts that make a start-up cache.

# record_cache FILE COMMAND JAVA [OPTION...]: caches the classes that a command loads, or with "all"
# those of all the usual commands.
record_cache() (
  file=$1 rehearsed=$2
  shift 2
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  trap 'rm -f "$file.classes"' EXIT
  "$@" -XX:AOTMode=record "-XX:AOTConfiguration=$file.classes" dev.argand.cli.Rehearsal "$rehearsed" &&
    "$@" -XX:AOTMode=create "-XX:AOTConfiguration=$file.classes" "-XX:AOTCache=$file"
)
