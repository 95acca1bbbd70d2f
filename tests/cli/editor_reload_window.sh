# The editor starts on code that does not compile, outlives another error and a swap of the game's types in the middle of play, and keeps the scene.
. tests/support/window.sh
[[ -e ${troupe%/*}/../lib/troupe-editor.so ]] || skip "the editor was not built"
export XDG_CACHE_HOME=$scratch/cache

# write_code FIELDS
write_code() {
    cat >"$scratch/game/game.c" <<END
#include <troupe/core.h>
TR_STRUCT(Crier, $1);
static void cry(tr_world *w, tr_obj obj, Crier *self, float dt) {
    tr_log_once(TR_LOG_INFO, "volume %g in %d bytes", self->volume, (int)sizeof *self);
}
static void enter(tr_world *w, tr_obj obj, Crier *self) {
    tr_log(TR_LOG_INFO, "starts at %g in %d", self->volume, (int)sizeof *self);
}
static void leave(tr_world *w, tr_obj obj, Crier *self) { tr_log(TR_LOG_INFO, "the crier has left"); }
TR_COMPONENT(Crier, .on_attach = enter, .on_update = cry, .on_detach = leave);
END
}
logged() { grep -q "$1" "$scratch/game.log"; }

mkdir "$scratch/game"
echo '{"name": "crier"}' >"$scratch/game/troupe.json"
echo '{"objects": [{"components": [{"type": "Crier", "volume": 7}]}]}' >"$scratch/game/scene.json"
write_code '(flaot, volume)'
open_window 800x600 "scene.json - crier" edit "$scratch/game"
[[ $(xdotool getwindowgeometry "$window") == *"Geometry: 800x"* ]] || fail "the window does not fit the screen"
await "the first error" logged "flaot.*not reloaded"
write_code '(float, volume)'
await "the mended code" logged "reloaded the code"
xdotool key ctrl+p
await "play" logged "volume 7 in 4 bytes"
write_code '(flot, volume)'
await "the error" logged "flot.*not reloaded"
write_code '(float, pitch) (float, volume)'
await "the swap" logged "volume 7 in 8 bytes"

xdotool key ctrl+p
await "the stop" logged "has left"
xdotool key ctrl+p
await "the scene with the new type" logged "starts at 7 in 8"
kill -TERM "$game"
await_end
