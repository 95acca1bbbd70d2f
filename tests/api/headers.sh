# Each public header compiles alone and twice over, and all do as C17 and as C++20 under strict warnings.
source tests/support/script.sh

headers=$(cd include && echo troupe/{,unstable/}*.h)
for header in $headers; do
    printf '#include <%s>\n' "$header"{,} >"$scratch/${header//\//-}.c"
    echo 'int main(void) { return 0; }' >>"$scratch/${header//\//-}.c"
done

compile() { "$@" "${strict[@]}" -Wpedantic -Wshadow -Iinclude -fsyntax-only; }
compile "$CC" -std=c17 "$scratch"/*.c

printf '#include <%s>\n' $headers >"$scratch/all"
compile_all() { compile "$@" "$scratch/all"; }
for_each_dialect compile_all

# The system's own compilers, which the environment's hide, are often years older, and users have them.
for compiler in /usr/bin/gcc /usr/bin/clang; do
    if [[ -x $compiler ]]; then compile_all "$compiler" -x c -std=c17; fi
done
