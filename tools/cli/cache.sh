# shellcheck shell=bash
# Sourced by the scripts that make a start-up cache.

# record_cache CACHE COMMAND JAVA [OPTION...]: caches the classes that a command loads, or with "all"
# those of all the usual commands.
record_cache() (
  cache=$1 command=$2
  shift 2
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  trap 'rm -f "$cache.classes"' EXIT
  "$@" -XX:AOTMode=record "-XX:AOTConfiguration=$cache.classes" dev.argand.cli.Rehearsal "$command" &&
    "$@" -XX:AOTMode=create "-XX:AOTConfiguration=$cache.classes" "-XX:AOTCache=$cache"
)
