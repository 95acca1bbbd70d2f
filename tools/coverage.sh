#!/usr/bin/env bash
# Runs the tests labelled `coverage`, and fails unless they reach enough of the lines of the core and of the network code.
# build/coverage/missed.txt then has each line that none reached.
set -euo pipefail
cd "$(dirname "$0")/.."
least=90

tools/build.sh coverage coverage_tests
find build/coverage -name '*.gcda' -delete
ctest --preset coverage --label-regex '^coverage$'

# A header's line counts once, however many files include it.
cd build/coverage
find src -name '*.gcno' -print0 | xargs -0 gcov --stdout 2>/dev/null | awk -F: -v least=$least '
    $3 == "Source" { file = $4; if (!sub(/^.*\/src\//, "", file)) file = ""; next }
    file == "" || $1 !~ /^ *(#####|[0-9]+\*?)$/ { next }
    {
        key = file ":" ($2 + 0)
        reached[key] += $1 !~ /#/
        sub(/^[^:]*:[^:]*: */, "")
        text[key] = $0
    }
    END {
        sort = "sort -t: -k1,1 -k2,2n >missed.txt"
        for (key in reached) {
            part = key ~ /^net\// ? "network" : key ~ /^(base|reflect|world|sim|scene|saved|replay)\// ? "core" : ""
            all[part]++
            if (reached[key]) run[part]++
            else if (part != "") print key ": " text[key] | sort
        }
        close(sort)
        for (i = split("network core", parts, " "); i > 0; i--) {
            part = parts[i]
            share = all[part] ? 100 * run[part] / all[part] : 0
            printf "%-8s %5.1f%% of %d lines%s\n", part, share, all[part], share < least ? ", which is under " least "%" : ""
            failed += share < least
        }
        exit failed > 0
    }'
