#!/usr/bin/env bash
# Runs a command with the project's tools and libraries ahead of the system's.
#
#   tools/with-environment.sh [--lint] [COMMAND...]
#
# --lint adds clang and its tools. With no command, it prints the variables for a shell to eval.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

names=(TROUPE_ENVIRONMENT PATH CMAKE_PREFIX_PATH)
TROUPE_ENVIRONMENT=$("$root/tools/environment.sh" "$root/environment.yml")
if [[ ${1:-} == --lint ]]; then
    shift
    TROUPE_LINT_ENVIRONMENT=$("$root/tools/environment.sh" "$root/environment-lint.yml")
    PATH=$TROUPE_LINT_ENVIRONMENT/bin:$PATH
    names+=(TROUPE_LINT_ENVIRONMENT)
fi
PATH=$TROUPE_ENVIRONMENT/bin:$PATH
CMAKE_PREFIX_PATH=$TROUPE_ENVIRONMENT${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
export "${names[@]}"

[[ $# == 0 ]] || exec "$@"
for name in "${names[@]}"; do
    printf 'export %s=%q\n' "$name" "${!name}"
done
