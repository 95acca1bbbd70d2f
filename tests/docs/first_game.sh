# The files of docs/first-game.md, as printed, are a game that does what the page says.
source tests/support/script.sh
troupe=$1
[[ -e $troupe ]] || skip "the troupe command was not built"
export XDG_CACHE_HOME=$scratch/cache

mkdir "$scratch/bounce"
block=0
for file in bounce/troupe.json bounce/scene.json bounce/game.c catch.input; do
    awk -v wanted=$((++block)) '/^```/ { inside = !inside; count += inside; next } inside && count == wanted' \
        docs/first-game.md >"$scratch/$file"
done
cd "$scratch"

# saved_after OPTION...
saved_after() {
    "$troupe" run bounce --headless --save end.json "$@" 2>messages || fail "$(<messages)"
    [[ ! -s messages ]] || fail "the game did not run quietly: $(<messages)"
    saved=$(<end.json)
}
saved_after --ticks 220
[[ $saved != *'"hits"'* ]] || fail "the ball is caught with no input"
saved_after --input catch.input
[[ $saved == *'"hits": 1'* ]] || fail "the script does not catch the ball"
