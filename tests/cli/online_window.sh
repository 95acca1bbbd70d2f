#!/usr/bin/env bash
# A client in a real window that cannot load its server's scene stays open to say so, and then prints that once and fails.
. tests/support/window.sh

cd "$scratch"
mkdir served joined
echo '{"name": "Guest", "window": {"width": 160, "height": 90}}' | tee served/troupe.json >joined/troupe.json
echo '{"objects": []}' >served/secret.json
timeout -k 5 120 "$troupe" serve served --scene served/secret.json --listen 127.0.0.1:0 >address 2>served.log &
served=$!
trap 'kill "$served" 2>/dev/null; clean_up' EXIT
await "the server" grep -q "listening on" address

open_window 320x180 Guest join joined "$(sed 's/^listening on //' address)"
await "the guest to give up" grep -q "has left" served.log
kill "$game"
status=0 && wait "$game" || status=$?
game=''
((status == 1)) || fail "it ended with status $status: $(<game.log)"
[[ $(grep -c "cannot load the server's scene" game.log) == 1 ]] || fail "it did not say why just once: $(<game.log)"
