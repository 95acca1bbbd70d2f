# The headers and the command offer just what tools/api/promised.txt lists, and docs/reference is current.
source tests/support/script.sh
troupe=$1
[[ -x $troupe ]] || skip "the troupe command is not built"
need_python

tools/api/promise.py "$troupe"
tools/api/reference.py --check

# edit_copy HEADER EDIT
edit_copy() {
    rm -rf "$scratch/copy" && mkdir "$scratch/copy"
    cp -r --parents include tools docs/reference "$scratch/copy"
    sed -i "$2" "$scratch/copy/include/troupe/$1"
}

# A limit may rise.
edit_copy light.h 's/TR_MAX_LIGHTS = 64/TR_MAX_LIGHTS = 1 << 7/'
tools/api/promise.py "$troupe" --add --root "$scratch/copy"
grep -q 'limit TR_MAX_LIGHTS >= 128' "$scratch/copy/tools/api/promised.txt" || fail "the new limit is not promised"

# broken TEXT TOOL HEADER EDIT: after that edit to a copy of the header, the tool fails and says TEXT.
broken() {
    edit_copy "$3" "$4"
    local arguments=(--check)
    [[ $2 == reference ]] || arguments=("$troupe" --add)
    fails_with "$1" "tools/api/$2.py" "${arguments[@]}" --root "$scratch/copy"
}
broken "function void tr_sync(tr_world *)" promise world.h '/^TR_API void tr_sync/d'
broken "function bool tr_rewind(tr_world *, int)" promise history.h 's/int ticks/float ticks/'
broken "tr_world_options 02: int threads" promise world.h 's/^    int threads;/    int more;\n&/'
broken "constant TR_LOG_INFO = 1" promise log.h 's/TR_LOG_DEBUG,/& TR_LOG_TRACE,/'
broken "tr_vec3 scale, .init = tr_v3(1, 1, 1)" promise transform.h 's/tr_v3(1, 1, 1)/tr_v3(2, 2, 2)/'
broken "limit TR_MAX_LIGHTS >= 64" promise light.h 's/TR_MAX_LIGHTS = 64/TR_MAX_LIGHTS = 32/'
broken "tr_dt has no comment" reference world.h '/The length of a tick/d'
