# No simulation code calls a C library function whose result may vary, and the check finds those that are planted.
source tests/support/script.sh
check=$root/tools/check-symbols.sh

planted() {
    printf '#include <math.h>\n#include <stdlib.h>\ndouble f(float x) { return %s; }\n' "$1" >"$scratch/a file.c"
    "$CC" -fno-builtin -c "$scratch/a file.c" -o "$scratch/a file.o"
}
planted 'sqrtf(x) + floorf(x) + fmodf(x, 3)'
"$check" "$scratch/a file.o"
for call in 'sinf(x)' 'pow(x, x)' 'fminf(x, 0)' 'erfcl(x)' 'rand()'; do
    planted "$call"
    fails_with "a file.o calls ${call%(*}," "$check" "$scratch/a file.o"
done

# Every layer counts unless it is named here, so a new one is covered. In draw, only these files make pictures alone.
presentation='^src/(platform|render|audio|app|server|editor|cli)/|^src/draw/(pictures|pieces|shapes)\.c$'
presentation+='|^src/text/(draw|zoom|string_table)\.c$'
objects=()
for source in $(find src -name '*.c' | grep -vE "$presentation"); do
    found=("$TROUPE_BUILD_DIR"/src/CMakeFiles/*.dir/"${source#src/}".o)
    [[ ${#found[@]} -gt 0 || ! -e $1 ]] || fail "$source has not been built"
    objects+=("${found[@]}")
done
[[ ${#objects[@]} -gt 50 ]] || fail "found only ${#objects[@]} objects"
"$check" "${objects[@]}"
