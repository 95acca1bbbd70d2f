# However a game is built, its multiplications and additions stay apart even where the processor could fuse them, and
# options that would loosen its arithmetic are refused.
source tests/support/script.sh
install_troupe
unset CMAKE_PREFIX_PATH LD_LIBRARY_PATH
export XDG_CACHE_HOME=$scratch/cache
game=$scratch/game
mkdir "$game"

echo '#include <troupe/math.h>' >"$scratch/header.c"
refuses_loose_arithmetic() {
    fails_with "without -ffast-math" "$@" -ffast-math -Iinclude -fsyntax-only "$scratch/header.c"
    fails_with "without -ffast-math" "$@" -ffinite-math-only -Iinclude -fsyntax-only "$scratch/header.c"
}
for_each_dialect refuses_loose_arithmetic

fusing=-O2
if [[ $(uname -m) == x86_64 ]]; then
    [[ $CC == *clang* ]] || fails_with "-mfpmath=sse" "$CC" -mfpmath=387 -Iinclude -fsyntax-only "$scratch/header.c"
    grep -qw fma /proc/cpuinfo || skip "this processor cannot fuse"
    fusing+=" -mfma"
fi

# The square of x has a last bit that only a fused operation keeps.
cat >"$game/game.c" <<'END'
#include <troupe/math.h>
#include <stdio.h>
static volatile float x = 1 + 0x1p-12f, y = -(1 + 0x1p-11f);
__attribute__((constructor)) static void report(void) { puts(x * x + y == 0 ? "apart" : "fused"); }
END
echo 'int main(void) { return 0; }' >"$scratch/main.c"
says() { [[ $("${@:2}") == "$1" ]] || fail "not $1: ${*:2}"; }

"$CC" $fusing -Iinclude "$game/game.c" "$scratch/main.c" -o "$scratch/careless"
says fused "$scratch/careless"

pkg_config_flags --cflags troupe-core
"$CC" $fusing "${flags[@]}" "$game/game.c" "$scratch/main.c" -o "$scratch/configured"
says apart "$scratch/configured"

cat >"$scratch/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C)
find_package(troupe REQUIRED)
troupe_add_game_library(game game/game.c)
add_executable(made main.c)
target_link_libraries(made PRIVATE game)
END
quietly cmake -S "$scratch" -B "$scratch/build" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="$fusing -ffp-contract=fast"
quietly cmake --build "$scratch/build"
says apart "$scratch/build/made"

[[ -e $1 ]] || exit 0
echo '{}' >"$game/troupe.json"
TROUPE_CFLAGS="$fusing -ffp-contract=fast" says apart "$1" run "$game" --headless --ticks 1
TROUPE_CFLAGS=-Ofast fails_with "without -ffast-math" "$1" run "$game" --headless --ticks 1
