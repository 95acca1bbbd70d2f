#!/usr/bin/env bash
# Plays a recording in a real window under Xvfb: real keys pause, step, seek and change the speed, and a click seeks.
. tests/support/script.sh
troupe=$1

for tool in Xvfb xdotool timeout; do command -v $tool >/dev/null || skip "$tool is not installed"; done

server='' player=''
clean_up() {
    for process in $player $server; do kill "$process" 2>/dev/null && wait "$process" 2>/dev/null || true; done
    rm -rf "$scratch"
}
trap clean_up EXIT

# await WHAT COMMAND...: repeats the command until it succeeds, for up to a minute.
await() {
    local deadline=$((SECONDS + 60))
    until "${@:2}"; do
        if ((SECONDS > deadline)) || { [[ -n $player ]] && ! kill -0 "$player" 2>/dev/null; }; then
            cat "$scratch"/*.log >&2
            fail "gave up waiting for $1"
        fi
        sleep 0.05
    done
}

export XDG_CACHE_HOME=$scratch/cache
run() { "$troupe" run tests/cli/shooter --headless --input tests/cli/shooter/play.input --json "$@"; }
quietly run --ticks 20000 --record "$scratch/play.rec"

timeout -k 5 300 Xvfb -displayfd 3 -screen 0 640x360x24 -nolisten tcp -noreset 3>"$scratch/display" \
    2>"$scratch/server.log" &
server=$!
await "Xvfb" test -s "$scratch/display"
DISPLAY=:$(<"$scratch/display")
export DISPLAY SDL_VIDEO_DRIVER=x11

timeout -k 5 280 "$troupe" replay "$scratch/play.rec" --seek 100 --log debug --json >"$scratch/result" \
    2>"$scratch/replay.log" &
player=$!
find_window() { window=$(xdotool search --onlyvisible --name Shooter 2>/dev/null) && xdotool windowfocus "$window"; }
await "the window" find_window

# The replay logs where it is after each key and click.
says() { [[ $(grep 'replay: ' "$scratch/replay.log" | tail -1) == *"replay: "$1 ]]; }
press() { xdotool key "$1" && await "$1 to give '$2'" says "$2"; }
hears() { xdotool key h h sleep 0.1 && says 'playing at tick *, speed 1'; }
await "a key to arrive" hears

press space 'paused at tick *, speed 1'
press 5 'paused at tick 10000, speed 1'
press Right 'paused at tick 10001, speed 1'
press Left 'paused at tick 10000, speed 1'
press Next 'paused at tick 11800, speed 1'
press Up 'paused at tick 11800, speed 2'
press Home 'paused at tick 0, speed 2'
press period 'paused at tick 1, speed 2'
press period 'paused at tick 2, speed 2'
press b 'paused at tick 0' # it plays backwards to the start
press End 'paused at tick 20000, speed -2'
press comma 'paused at tick 19999, speed -2'
press space 'paused at tick 20000' # and forwards to the end

xdotool mousemove --window "$window" 160 150 click 1
await "a click in the middle of the timeline" says 'a click at tick 10000'
press Right 'paused at tick 10001, speed 2'

xdotool key q
wait "$player" || fail "the replay ended with status $?: $(<"$scratch/replay.log")"
player=''
wanted=$(run --ticks 10001 | cut -d, -f1-3)
[[ $(<"$scratch/result") == "$wanted"* ]] || fail "it ended as $(<"$scratch/result"), and not as $wanted"
