# Every C sample in the README and the manual compiles as a whole file. Errors point into the page.
source tests/support/script.sh

pages=(*.md docs/*.md)
mkdir -p "$scratch/include/troupe" # for a sample that is a header, and says so in its first line
awk -v folder="$scratch" '
    sample && /^ *```/ { close(sample); sample = "" }
    sample && /^\/\/ include\/troupe\/[a-z_]+\.h$/ { close(sample); sample = folder "/" $2 }
    sample { print > sample }
    /^ *```c *$/ { sample = folder "/" ++count ".c"; printf "#line %d \"%s\"\n", FNR + 1, FILENAME > sample }
' "${pages[@]}"

samples=("$scratch"/*.c)
[[ ${#samples[@]} -gt 0 ]] || fail "found no samples"

# A sample may define a function or a variable only to show it.
"$CC" -std=c17 "${strict[@]}" -Wno-unused -Wno-unused-parameter -Iinclude -I"$scratch/include" -Isrc -Itests \
    -Iexamples/arena -fsyntax-only "${samples[@]}"
echo "${#samples[@]} samples compile"
