# Code that was compiled with the headers of another minor version is refused by name. Another patch is fine.
source tests/support/script.sh
troupe=$1

# compile PART OUTPUT OPTION...: compiles a game with headers in which that part of the version is 99.
compile() {
    rm -rf "$scratch/troupe" && cp -r include/troupe "$scratch/"
    sed -i "s/^\(#define TR_VERSION_$1\) .*/\1 99/" "$scratch/troupe/version.h"
    "$CC" -std=c17 -I"$scratch" "$scratch/game.c" -o "$scratch/$2" "${@:3}"
}

cat >"$scratch/game.c" <<'END'
#include <troupe/core.h>
int main(void) { tr_world_destroy(tr_world_create(NULL)); }
END
core=(-L"$TROUPE_BUILD_DIR/lib" -Wl,-rpath,"$TROUPE_BUILD_DIR/lib" -ltroupe-core)
compile PATCH program "${core[@]}"
"$scratch/program"
compile MINOR program "${core[@]}"
fails_with ".99, but this is" "$scratch/program"

[[ -x $troupe ]] || exit 0
echo '{"code": "game.so"}' >"$scratch/troupe.json"
compile MINOR game.so -shared -fPIC
fails_with "game.so: compiled with the headers of troupe" "$troupe" run "$scratch" --headless --ticks 1
