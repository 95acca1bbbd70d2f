#!/usr/bin/env bash
# Plays a recording in a real window under Xvfb: real keys pause, step, seek and change the speed, and a click seeks.
. tests/support/window.sh

export XDG_CACHE_HOME=$scratch/cache
run() { "$troupe" run tests/cli/shooter --headless --input tests/cli/shooter/play.input --json "$@"; }
quietly run --ticks 20000 --record "$scratch/play.rec"

open_window 640x360 Shooter replay "$scratch/play.rec" --seek 100 --log debug --json

# The replay logs where it is after each key and click.
says() { [[ $(grep 'replay: ' "$scratch/game.log" | tail -1) == *"replay: "$1 ]]; }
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
await_end
wanted=$(run --ticks 10001 | cut -d, -f1-3)
[[ $(<"$scratch/result") == "$wanted"* ]] || fail "it ended as $(<"$scratch/result"), and not as $wanted"
