# Real git, with troupe merge as its driver: two branches that both add to a scene.
. tests/support/script.sh
troupe=$1
if ! command -v git >/dev/null; then
    [[ -z ${CI:-} ]] || fail "there is no git, and CI is set"
    skip "there is no git"
fi
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

cd "$scratch"
quietly git init -b main game
cd game
git config user.name Tester
git config user.email tester@example.invalid
git config merge.troupe.driver "'$troupe' merge --name %P %O %A %B"
echo '*.json merge=troupe' >.gitattributes

# commit NAME ROOTS CHILDREN: commits a level whose gate has that name, and which has more roots and children.
commit() {
    printf '{"objects": [\n{"id": "gate", "name": "%s", "children": [\n{"id": "bolt"}%s\n]}%s\n]}\n' "$1" "$3" "$2" >"关卡 1.json"
    git add -A && quietly git commit -m edit
}

commit Gate '' ''
quietly git switch -c theirs
commit Gate ', {"id": "tree"}' ', {"id": "hinge"}'
quietly git switch main
commit Door ', {"id": "rock"}' ', {"id": "knob"}'
quietly git merge --no-edit theirs
quietly timeout 60 "$troupe" run "关卡 1.json" --headless --ticks 0 --save ../merged.json
ids=$(grep -o '"id": "[a-z]*"' ../merged.json | cut -d '"' -f 4 | xargs)
[[ $ids == "gate bolt knob hinge rock tree" ]] || fail "the merged scene has: $ids"
grep -q Door ../merged.json || fail "the new name is lost"

quietly git switch theirs
commit Arch ', {"id": "tree"}' ', {"id": "hinge"}'
quietly git switch main
fails_with '关卡 1.json: Door (id "gate"): both sides changed "name"' git merge --no-edit theirs
quietly git merge --abort

# What is no scene is merged by lines, with git's own marks for a conflict.
printf '{\n"a": 1,\n"b": 1,\n"c": 1\n}\n' >base
sed 's/"a": 1/"a": 2/' base >ours
sed 's/"c": 1/"c": 3/' base >theirs
quietly "$troupe" merge base ours theirs
[[ $(tr -d '\n' <ours) == '{"a": 2,"b": 1,"c": 3}' ]] || fail "the lines were not merged"
sed 's/"a": 1/"a": 4/' base >theirs
fails_with 'Merging by lines' "$troupe" merge base ours theirs
grep -q '^<<<<<<< ours' ours || fail "the conflict is not marked"
