#!/usr/bin/env bash
# In a real window on a desktop of twice the density, the view and the pointer follow each change of size.
. tests/support/window.sh

export XDG_CACHE_HOME=$scratch/cache SDL_VIDEO_X11_SCALING_FACTOR=2
cp -r tests/render/gauge "$scratch/gauge"
open_window 640x480 Gauge run "$scratch/gauge"

says() { [[ $(grep 'gauge: ' "$scratch/game.log" | tail -1) == *"gauge: $1" ]]; }
shows() { await "a view of $1" says "$1"; }
clicks() { xdotool mousemove --window "$window" "$1" "$2" click 1 sleep 0.2 && says "a click at $3"; }

shows '400x200 at 0,0'
await "a click" clicks 300 20 2.5,2.0

xdotool windowsize "$window" 340 250
shows '300x150 at 20,50'
await "a click between bars" clicks 50 170 -4.0,-1.5

xdotool windowsize "$window" 50 101
shows '50x25 at 0,38'

# A size that is reloaded is in the desktop's points, as the first was.
sed -i 's/"width": 200, "height": 100/"width": 300, "height": 150/' "$scratch/gauge/troupe.json"
shows '600x300 at 0,0'

kill -TERM "$game"
await_end
