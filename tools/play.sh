#!/usr/bin/env bash
# Starts the platformer in a window, or plays its demo headless where there is no display.
#
#   tools/play.sh TROUPE [OPTION...]
set -euo pipefail
troupe=$1
shift
game=examples/platformer

if [[ $(uname -s) != Linux || -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    exec "$troupe" run "$game" "$@"
fi

# The demo fills in only the options that the caller left out.
options=("$@")
given() { [[ " ${options[*]} " == *" $1"[\ =]* ]]; }
given --headless || options+=(--headless)
given --input || options+=(--input "$game/demo.input")
given --ticks || options+=(--ticks 420)
given --screenshot || options+=(--screenshot build/platformer.png)

echo "There is no display, so the demo plays headless: troupe run $game ${options[*]}" >&2
exec "$troupe" run "$game" "${options[@]}"
