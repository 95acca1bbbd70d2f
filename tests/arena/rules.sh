# The arena keeps the rules that docs/arena.md teaches, and that page quotes it truly. Each check is also shown a
# breach, which it must find.
source tests/support/script.sh

# Each check prints what breaks its rule, in the folder that it is run in.
sources() { find "${@:-.}" -name art -prune -o -name '*.[ch]' -print; }
search() { local pattern=$1 && shift && { sources "$@" | xargs grep -HnE "$pattern" || true; }; }

# calls MACRO [FOLDER...]: each use of the macro on one line, after its file's name.
calls() {
    sources "${@:2}" | xargs awk -v macro="$1(" '
        index($0, macro) == 1 { call = FILENAME ":" }
        call { call = call " " $0 }
        call && /(;|\{)$/ { print call; call = "" }'
}

components_have_no_hooks() { calls TR_COMPONENT | sed 's/\.on_render = draw_scenery//' | grep -E '\.on_[a-z_]+ *=' || true; }

nothing_keeps_state_outside_the_world() {
    search '^ *static [^(]*(=|;|\[)' | grep -vE 'static const [^*]*(=|;|\[)|\*const ' || true
}

only_public_headers_are_used() {
    search '^#include <troupe/detail|[^_a-z]tr_[a-z_]+_\('
    search '^#include "' | while IFS='"' read -r place header _; do [[ -e $header ]] || echo "$place$header"; done
}

utilities_change_nothing() {
    search 'tr_(mut|each_mut |single|add|remove|defer|emit|destroy|spawn[a-z_]*|set_[a-z_]+)\(' | grep '_util\.c:' || true
}

health_changes_in_one_place() {
    search '\(write[a-z_]*, Health,|tr_(mut|add)[a-z_]*\(.*, Health[,)]|\(drain, HealthChange,' | grep -v '^./combat/health.c:' || true
    grep -rHnE --include='*.states' 'Health\.[a-z_]+ *[-+*/]?=[^=]' . || true
}

deciding_is_the_servers_and_showing_is_not() {
    calls TR_SYSTEM combat | grep -E 'write[a-z_]*, (Health|Seat),|drain, Respawn' | grep -v 'group = "server"' || true
    calls TR_SYSTEM match | grep -vE 'group = "(server|client)"' || true
    calls TR_SYSTEM view ui | grep -v 'group = ' || true
}

no_code_names_a_hero() {
    search "\b($(find heroes -name card.json | cut -d/ -f2 | paste -sd'|'))\b"
}

mkdir "$scratch/game"
(cd examples/arena && find . -name '*.[ch]' -o -name '*.states' -o -name card.json | xargs cp --parents -t "$scratch/game")
mkdir -p "$scratch"/game/{bots,view,ui}

# check RULE FILE BREACH
check() {
    local found
    cd "$scratch/game"
    found=$($1)
    [[ -z $found ]] || fail "${1//_/ }, but: $found"
    echo "$3" >"$2"
    [[ $($1) == *"$2"* ]] || fail "$1 overlooks: $3"
    rm "$2"
    cd "$root"
}

check components_have_no_hooks heroes/bad.c $'TR_COMPONENT(Bad,\n    .on_update = think);'
check nothing_keeps_state_outside_the_world heroes/bad.c '    static int calls;'
check nothing_keeps_state_outside_the_world heroes/bad.c 'static const char *last = NULL;'
check only_public_headers_are_used heroes/bad.c '#include "world/objects.h"'
check utilities_change_nothing heroes/bad_util.c '    tr_destroy(w, o);'
check utilities_change_nothing view/bad_util.c '    tr_each_mut (w, o, Look, look) *look = other;'
check health_changes_in_one_place heroes/bad.c '    tr_mut(w, o, Health)->points = 0;'
check health_changes_in_one_place heroes/bad.states 'foe.Health.points -= 5'
check deciding_is_the_servers_and_showing_is_not match/bad.c 'TR_SYSTEM(bad, (write_single, Match, match)) {'
check no_code_names_a_hero heroes/bad.c '    if (strcmp(name, "anvil") == 0) return;'

# Apart from its indentation, each line of a sample is one of the arena's.
find "$scratch/game" -type f | xargs cat | sed 's/^ *//' >"$scratch/lines"
awk '/^```/ { inside = !inside && /^```(c|statescript)$/; next } inside { sub(/^ */, ""); print }' docs/arena.md >"$scratch/quoted"
misquoted=$(grep -vxFf "$scratch/lines" "$scratch/quoted" || true)
[[ -z $misquoted ]] || fail "docs/arena.md quotes what the arena does not say: $misquoted"
