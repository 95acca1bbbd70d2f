#!/usr/bin/env bash
# Runs a command with the project's tools and libraries ahead of the system's.
#
#   tools/with-environment.sh [--lint] [COMMAND...]
#
# --lint adds clang and its tools. With no command, it prints the variables for a shell to eval.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

TROUPE_ENVIRONMENT=$("$root/tools/environment.sh" "$root/environment.yml")
if [[ ${1:-} == --lint ]]; then
    shift
    PATH=$("$root/tools/environment.sh" "$root/environment-lint.yml")/bin:$PATH
fi
PATH=$TROUPE_ENVIRONMENT/bin:$PATH
CMAKE_PREFIX_PATH=$TROUPE_ENVIRONMENT${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
export TROUPE_ENVIRONMENT PATH CMAKE_PREFIX_PATH

[[ $# == 0 ]] || exec "$@"
for name in TROUPE_ENVIRONMENT PATH CMAKE_PREFIX_PATH; do
    printf 'export %s=%q\n' "$name" "${!name}"
done
