# shellcheck shell=bash
# What every script under bin/ shares. Progress goes to stderr: stdout is for results.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
CACHE=${VERBSCOPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/verbscope}
export ROOT CACHE

say() {
  printf '==> %s\n' "$*" >&2
}

# fail STATUS MESSAGE
fail() {
  local status=$1
  shift
  printf '%s: %s\n' "$(basename "$0")" "$*" >&2
  exit "$status"
}

have() {
  command -v "$1" >/dev/null 2>&1
}
