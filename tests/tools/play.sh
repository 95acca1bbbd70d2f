# `make play` opens a window where there is a display, and otherwise plays the demo under the caller's options.
source tests/support/script.sh
[[ $(uname -s) == Linux ]] || skip "only Linux can lack a display"
unset DISPLAY WAYLAND_DISPLAY

# expect ARGUMENTS OPTION...: what troupe is given for these options.
expect() {
    local given
    given=$(tools/play.sh echo "${@:2}" 2>"$scratch/messages")
    [[ $given == "run examples/platformer $1" ]] || fail "troupe was given: $given"
}

DISPLAY=:7 expect '--seed 3' --seed 3
WAYLAND_DISPLAY=wayland-0 expect '--seed 3' --seed 3
expect '--headless --input examples/platformer/demo.input --ticks 420 --screenshot build/platformer.png'
grep -q 'no display' "$scratch/messages" || fail "it did not say that there is no display"
expect '--ticks=5 --input mine --headless --screenshot build/platformer.png' --ticks=5 --input mine
