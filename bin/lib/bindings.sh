# shellcheck shell=bash
# Gets what the tests of other bindings need and Debian lacks. The class Bindings finds it.

# ensure_conda_package FOLDER PACKAGE [OPTION...]
ensure_conda_package() {
  local folder=$1 package=$2
  # Its files hold their folder's name, so it cannot be built aside: a note says that it is whole.
  [[ $(cat "$folder/.installed" 2>/dev/null) != "$package" ]] || return 0
  rm -rf "$folder"
  mkdir -p "$CACHE"
  from_conda_forge "$@" && echo "$package" >"$folder/.installed"
}

# JUCX's jars hold no UCX, and Debian's is too old for the newer ones.
ensure_ucx() {
  ensure_conda_package "$CACHE/ucx" ucx=1.22
}

ensure_conda_packages() {
  ensure_ucx &&
    # What the JDK depends on is for fonts, sound and windows.
    ensure_conda_package "$CACHE/jdk-21" openjdk=21 --no-deps &&
    ensure_conda_package "$CACHE/jdk-8" openjdk=8 --no-deps
}
