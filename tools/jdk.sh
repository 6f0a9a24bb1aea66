# shellcheck shell=bash
# Sourced by the other scripts: finds a JDK 25, whatever `java` on the path is.

# Where .ci/run installs what the machine lacks.
argand_tools=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/argand

# Sets jdk_feature to the version of the JDK in a folder. Its release file is quicker to ask than its java.
jdk_version() {
  local line
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while IFS= read -r line; do
    if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
      jdk_feature=${BASH_REMATCH[1]}
      return 0
    fi
  done <"$1/release"
  return 1
}

# Exports JAVA_HOME: a JDK 25 if there is one, else a later one. Fails if there is neither.
find_jdk() {
  local home later='' on_path
  if jdk_version "${JAVA_HOME:-}" && ((jdk_feature == 25)); then return 0; fi
  on_path=$(command -v javac) && on_path=$(readlink -f "$on_path" 2>/dev/null)
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    {,"${HOME:-}"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "$argand_tools/jdk/lib/jvm"; do
    jdk_version "$home" || continue
    if ((jdk_feature == 25)); then
      export JAVA_HOME=$home
      return 0
    fi
    if ((jdk_feature > 25)); then later=${later:-$home}; fi
  done
  [[ -n $later ]] && export JAVA_HOME=$later
}

require_jdk() {
  find_jdk && return 0
  cat >&2 <<END
Argand needs a JDK 25 and found none. Set JAVA_HOME to one, or install one with any of:
  sudo apt install openjdk-25-jdk-headless
  brew install --cask temurin@25
  micromamba create -p "$argand_tools/jdk" -c conda-forge openjdk=25
END
  exit 1
}

require_maven() {
  command -v mvn >/dev/null && return 0
  echo "Argand is built with Maven 3.8 or later, and mvn is not on the path. Install it with" \
    "'sudo apt install maven' or 'brew install maven'." >&2
  exit 1
}
