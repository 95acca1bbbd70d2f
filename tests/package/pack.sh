# A pack plays as its game does, where the game, the checkout and the environment are out of reach.
source tests/support/elsewhere.sh
cd "$scratch"
absent+=("$scratch/work")

holds() { [[ -e $1 ]] || fail "there is no $1"; }
lacks() { [[ -z $(find "$1" -name "$2") ]] || fail "$1 has $2"; }

# ---- A game with code, and with files in and around its folder ----

game='work/games/我的 "game" $1'
mkdir -p "$game"/{tests,art,notes} work/games/common/music work/far
cp "$root"/examples/animation/fire.{json,png} work/games/common
cp "$root/examples/shaders/flash.glsl" "$game"
for file in work/far/{tree,coded,unused}.png "$game"/{art/linked,tests/wanted,notes/plan,.hidden}.png; do
    ln -s "$root/examples/shaders/slime.png" "$file"
done
ln -s .. "$game/art/loop"
touch work/games/common/music/tune.txt "$game"/{README.md,sent.tar.gz,art/levels.zip,art/make.py,art/hero.aseprite,tests/data.txt}
"$troupe" token key -o "$game/art/secret"
"$troupe" token 127.0.0.1:40000 --key "$game/art/secret" -o "$game/ada.token"
echo 'jump: space' >"$game/art/controls.key"
echo '{"code": "game.c", "pack": {"exclude": ["notes/"], "include": ["../common/music"]}}' >"$game/troupe.json"
cat >"$game/game.c" <<'END'
#include <troupe/troupe.h>
#include <troupe/unstable/assets.h>
TR_STRUCT(Drift, (tr_texture, look) (tr_sheet, sheet) (tr_shader, shader) (bool, found));
static void drift(tr_world *w, tr_obj o, Drift *self, float dt) {
    tr_translate(w, o, tr_v3(tr_rng_float(tr_world_rng(w)) * dt, 0, 0));
    tr_assets *assets = tr_world_assets(w);
    self->found = !tr_assets_image(assets, tr_texture_at("../../far/coded.png"))->placeholder;
    tr_error error;
    TR_ASSERT(tr_assets_check(assets, TR_TYPE(tr_texture), self->look.path, &error) &&
              tr_assets_check(assets, TR_TYPE(tr_sheet), self->sheet.path, &error) &&
              tr_assets_check(assets, TR_TYPE(tr_shader), self->shader.path, &error), "%s: %s", error.file, error.message);
}
TR_COMPONENT(Drift, .needs = TR_TYPES(tr_transform), .on_update = drift);
END
scene() {
    echo '{"objects": [{"components": [{"type": "Sprite", "texture": "tests/wanted.png"},
        {"type": "Drift", "look": "'"$1"'", "sheet": "../common/fire.json", "shader": "flash.glsl"}]}]}' >"$game/scene.json"
}
scene '..\\..\\far\\tree.png'

quietly "$troupe" pack "$game" -o made/first
! grep warning output || fail "packing warned"
pack="$scratch/moved 到 here"
mv made/first "$pack"
plays_the_same "$game" "$pack/${game##*/}" --ticks 30
knows_nothing_of_here "$pack"

holds "$pack/data/games/common/music/tune.txt"
for name in linked.png levels.zip controls.key; do holds "$pack/data/games/${game##*/}/art/$name"; done
for name in '*.[ch]' '*.py' '*.glsl' '*.aseprite' '.*' README.md data.txt plan.png unused.png loop '*editor*' '*imgui*' \
    secret ada.token sent.tar.gz '*shaderc*' '*assimp*' '*olt*' '*vulkan*' 'libc.so*'; do lacks "$pack" "$name"; done
[[ -z $(find "$pack" -type l) ]] || fail "the pack has a link"
for file in "$pack"/lib/lib*; do
    [[ $file == */libtroupe* ]] || grep -q ======== "$pack/licences/${file##*/}.txt" || fail "$file has no licence"
done
cmp "$root/LICENSE" "$pack/licences/troupe.txt"
[[ -z ${TROUPE_ENVIRONMENT:-} ]] || grep -qi 'ubuntu font licence' "$pack/licences/Ubuntu-R.ttf.txt"

# A player's recording replays at home.
quietly elsewhere "$pack/${game##*/}" --headless --ticks 20 --record bug.rec
quietly "$troupe" replay bug.rec --verify --game "$game"
fails_with 'unknown option "--edit"' "$pack/${game##*/}" --edit

# ---- What is refused, with nothing changed ----

listing() { find "$scratch/made" "$pack" -printf '%p %i %s\n' | grep -v "^$scratch/made "; }
refuses() {
    local before
    before=$(listing)
    fails_with "$1" "$troupe" pack "$game" -o "${2:-$pack}"
    [[ $(listing) == "$before" ]] || fail "a refusal left its mark: $1"
}
mkdir made/mine && touch made/mine/thesis.txt
refuses "neither empty nor a pack" made/mine
refuses "this is a file" made/mine/thesis.txt
refuses "holds the game itself" work
touch "$pack/lib/notes.txt"
refuses "notes.txt: this is no part of the earlier pack"
rm "$pack/lib/notes.txt"
(ulimit -f 1 && refuses "cannot write it" made/a/b)

scene "$scratch/work/far/tree.png"
refuses "scene.json:2:35: players do not have"
scene missing.png
refuses 'the file "missing.png" is missing'
cp work/far/tree.png work/far/.secret.png
scene ../../far/.secret.png
refuses "is hidden and outside the game"
echo '{"pack": {"libraries": ["asimp"]}}' >"$game/troupe.json"
refuses 'did you mean "assimp"'

# ---- A game with no code, but a model and a rigid body, in the place of the earlier pack ----

game=work/lib
mkdir "$game"
echo '{}' >"$game/troupe.json"
printf 'mtllib old paint.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >work/far/rock.obj
printf 'newmtl a\r\nmap_Kd -s 2 2 1 tree.png\r\nmap_Ke C:\\art\\glow.png\r\n' >'work/far/old paint.mtl'
mkdir work/far/textures && cp work/far/tree.png work/far/textures/glow.png
body='' && [[ ! -e $TROUPE_BUILD_DIR/lib/troupe-jolt.so ]] || body=', {"type": "RigidBody"}, {"type": "RigidCollider"}'
echo '{"objects": [{"components": [{"type": "MeshRenderer", "mesh": "../far/rock.obj"}'"$body"']}]}' >"$game/scene.json"
quietly "$troupe" pack "$game" -o "$pack"
plays_the_same "$game" "$pack/play" --ticks 10
knows_nothing_of_here "$pack"
holds "$pack/data/far/tree.png"
holds "$pack/data/far/textures/glow.png"
lacks "$pack" game.so

cp "$root/tests/package/data/version-1-pack.json" "$pack/pack.json"
plays_the_same "$game" "$pack/play" --ticks 1
sed -i 's/"troupe_pack": 1/"troupe_pack": 2/' "$pack/pack.json"
fails_with 'pack.json:2:18: "troupe_pack"' "$pack/play" --headless --ticks 1

# ---- A game whose script alone, in UTF-16, names a rigid body and a file outside ----

game=work/rules
mkdir "$game"
echo '{}' >"$game/troupe.json"
echo '{"objects": [{"components": [{"type": "Transform"}, {"type": "Statescript", "script": "a.states"}]}]}' >"$game/scene.json"
printf 'statescript 1\nTransform.position.x = 2\n' >work/far/größe到🙂.states
printf 'statescript 1\nuse "../far/größe到🙂.states"\n%s\n' "${body:+attach RigidBody}" | iconv -f UTF-8 -t UTF-16 >"$game/a.states"
quietly "$troupe" pack "$game" -o "$scratch/rules"
plays_the_same "$game" "$scratch/rules/rules" --ticks 3

# ---- A game whose code alone names a rigid body, with a map whose tile set lies outside; packed into its own folder ----

game=work/yard
mkdir "$game"
echo '{"scene": "map.tmx"}' >"$game/troupe.json"
echo '<tileset tilewidth="8" tileheight="8" tilecount="1" columns="1"><image source="coded.png"/></tileset>' >work/far/set.tsx
echo '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="../far/set.tsx"/></map>' >"$game/map.tmx"
cat >"$game/game.c" <<'END'
#include <troupe/troupe.h>
static void drop(tr_app *app, tr_world *w) {
    (void)app;
    tr_spawn_with(w, "ball", (tr_transform) (tr_rigid_body) (tr_rigid_collider));
}
TR_GAME(.between_ticks = drop);
END
[[ -n $body ]] || rm "$game/game.c"
for _ in first again; do quietly "$troupe" pack "$game" -o "$game/dist"; done
mv "$game/dist" yard
plays_the_same "$game" "$scratch/yard/yard" --ticks 3
holds yard/data/far/coded.png
lacks yard dist
