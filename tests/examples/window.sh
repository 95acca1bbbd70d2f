#!/usr/bin/env bash
# Plays the platformer in a real window under Xvfb: real key presses move the player, and a rewind takes it back.
. tests/support/script.sh
troupe=$1

for tool in Xvfb xdotool timeout; do command -v $tool >/dev/null || skip "$tool is not installed"; done

server='' game=''
clean_up() {
    for process in $game $server; do kill "$process" 2>/dev/null && wait "$process" 2>/dev/null || true; done
    rm -rf "$scratch"
}
trap clean_up EXIT

# await WHAT COMMAND...: repeats the command until it succeeds, for up to a minute.
await() {
    local deadline=$((SECONDS + 60))
    until "${@:2}"; do
        if ((SECONDS > deadline)) || { [[ -n $game ]] && ! kill -0 "$game" 2>/dev/null; }; then
            cat "$scratch"/*.log >&2
            fail "gave up waiting for $1"
        fi
        sleep 0.1
    done
}

timeout -k 5 300 Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>"$scratch/display" \
    2>"$scratch/server.log" &
server=$!
await "Xvfb" test -s "$scratch/display"
DISPLAY=:$(<"$scratch/display")
export DISPLAY SDL_VIDEO_DRIVER=x11

timeout -k 5 280 "$troupe" run examples/platformer --log debug --json >"$scratch/result" 2>"$scratch/game.log" &
game=$!
focus() { xdotool search --onlyvisible --name 'troupe platformer' windowfocus 2>/dev/null; }
await "the window" focus

hold() { xdotool keydown "$1" sleep "$2" keyup "$1" sleep 0.3; }

# The game logs where the player is as each rewind starts and ends. These give the latest, in hundredths of a tile.
x_at() { sed -n "s/.*a rewind $1 with the player at x = \([0-9]*\)\.\([0-9]*\).*/\1\2/p" "$scratch/game.log" | tail -1; }
rewinds_once() { hold r 0.2 && [[ -n $(x_at ends) ]]; }
await "a key to arrive" rewinds_once
home=$(x_at ends)

# Each of these may take several tries on a busy machine.
runs_right() { hold Right 1 && hold r 0.1 && (($(x_at starts) > home + 300)); }
await "the player to run three tiles" runs_right
away=$(x_at starts)

returns() { hold r 1 && (($(x_at ends) == home)); }
await "a rewind to take the player back" returns

kill -TERM "$game"
wait "$game" || fail "the game ended with status $?: $(<"$scratch/game.log")"
game=''
grep -q '"hash"' "$scratch/result" || fail "the game did not end in good order"
echo "the player ran from $home to $away hundredths of a tile, and a rewind took it back"
