# The declarations of former names and versions compile as C17 and as C++20 under strict warnings.
source tests/support/script.sh

compile() { "$@" "${strict[@]}" -Iinclude -fsyntax-only tests/cli/keep/game.c; }
for_each_dialect compile
