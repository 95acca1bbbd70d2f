# The libraries keep to the tr_ prefix, define all that the public headers declare, and the core stands on libc alone.
source tests/support/script.sh
cd "$TROUPE_BUILD_DIR/lib"

symbols() { nm --defined-only --extern-only --format=posix "$@" | awk 'NF > 1 { print $1 }' | sort -u; }

symbols --dynamic libtroupe*.so >"$scratch/exported"
symbols libtroupe{,-core}.[a] >"$scratch/archived" # a pattern, as the first may not be built
for list in exported archived; do
    grep -q '^tr_' "$scratch/$list" || fail "found no $list symbols"
    strays=$(grep -vE '^(tr_|_init$|_fini$|_end$|_edata$|__bss_start$)' "$scratch/$list" || true)
    [[ -z $strays ]] || fail "these $list symbols lack the prefix tr_:" $strays
done

strays=$(needed_libraries libtroupe-core.so | grep -vE '^(libc|libm|libpthread|ld-linux.*)\.so' || true)
[[ -z $strays ]] || fail "troupe-core needs" $strays

# TR_STRUCT declares one function that only a TR_COMPONENT defines, so plain structs rightly lack it.
headers=("$root"/include/troupe/core.h)
[[ ! -e libtroupe.so ]] || headers=("$root"/include/troupe/{troupe,unstable/*}.h)
printf '#include "%s"\n' "${headers[@]}" | "$CC" -x c -E -P -I"$root/include" - | tr '\n' ' ' |
    grep -oE 'visibility\("default"\)\)\)( *__attribute__\(\([^;]*\)\) )?[^;({]*\(' | grep -oE 'tr_\w+ *\($' |
    tr -d ' (' | grep -v '^tr_defined_by_TR_COMPONENT_' | sort -u >"$scratch/declared"
[[ -s $scratch/declared ]] || fail "found no declarations"
missing=$(comm -23 "$scratch/declared" "$scratch/exported")
[[ -z $missing ]] || fail "the headers declare what no library exports:" $missing
