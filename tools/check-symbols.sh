#!/usr/bin/env bash
# Fails if one of these object files calls a C library function whose result may differ between machines or runs: any of
# the maths library's that IEEE 754 does not fix to the bit, its random numbers, and what follows the locale.
#
#   tools/check-symbols.sh OBJECT...
set -euo pipefail

# fmin and fmax are not among them, since they may give either zero.
exact='(sqrt|fabs|copysign|floor|ceil|trunc|round|rint|nearbyint|ll?rint|ll?round|fmod|modf|ldexp|scalbn|frexp|ilogb)f?'
exact+='|__(isnan|isinf|finite|signbit|fpclassify)f?'
others=(rand rand_r random {d,e,l,n,m,j}rand48 arc4random getrandom strcoll strcasecmp strncasecmp tolower toupper
    __ctype_{b,tolower,toupper}_loc)

libm=$("${CC:-cc}" -print-file-name=libm.so.6)
varying=$(nm --dynamic --defined-only --format=just-symbols "$libm" | sed 's/@.*//' | grep -vxE "$exact")
grep -qx sinf <<<"$varying" || { echo "cannot list the functions of $libm" >&2 && exit 2; }

nm --undefined-only --print-file-name --format=posix "$@" |
    awk -v names="${varying//$'\n'/ } ${others[*]}" '
        BEGIN { split(names, list); for (i in list) varies[list[i]] = 1 }
        { sub(/ U *$/, ""); name = $NF; sub(/: [^ ]*$/, "") }
        name in varies { print $0 " calls " name ", whose result may vary"; found = 1 }
        END { exit found }' >&2
