# Every sample in the headers' comments, and so in the reference, compiles. header_samples.in gives each its place.
source tests/support/script.sh
need_python

tools/api/samples.py "$scratch"
for sample in "$scratch"/*.inc; do
    grep -qF "\"${sample##*/}\"" tests/docs/header_samples.in || fail "tests/docs/header_samples.in lacks ${sample##*/}"
done
"$CC" -x c -std=c17 "${strict[@]}" -Wno-unused -Wno-unused-parameter -Iinclude -I"$scratch" -fsyntax-only \
    tests/docs/header_samples.in
