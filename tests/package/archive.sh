# The archive of `make package`, unpacked on a machine that has only a C compiler, starts, tests and packs a game. With
# the tools for them, it also serves pkg-config and CMake, shared and static.
source tests/support/elsewhere.sh
[[ -x /usr/bin/cc ]] || skip "the system has no C compiler of its own"

archive=$(TROUPE_GZIP_LEVEL=1 tools/package.sh "$TROUPE_BUILD_DIR" "$scratch" 2>"$scratch/messages")
[[ ! -s $scratch/messages ]] || fail "$(<"$scratch/messages")"
mkdir "$scratch/my 游戏"
cd "$scratch/my 游戏"
prefix="$scratch/moved prefix"
mkdir "$prefix"
tar --extract --file "$archive" --directory "$prefix" --strip-components=1
knows_nothing_of_here "$prefix"
for module in "$TROUPE_BUILD_DIR"/lib/troupe-*; do [[ -e $prefix/lib/${module##*/} ]] || fail "it lacks $module"; done

quietly elsewhere "$prefix/bin/troupe" new rover
grep -qxF "$prefix/include" rover/compile_flags.txt || fail "clangd would not find the headers"
cp "$root/examples/shaders/flash.glsl" rover
quietly elsewhere "$prefix/bin/troupe" pack rover -o pack
! grep warning "$scratch/output" || fail "packing warned"
[[ -e pack/data/rover/flash.glsl.spv ]] || fail "the archive cannot compile a shader"
cmp pack/licences/libSDL3.so.0.txt "$prefix/lib/licences/libSDL3.so.0.txt"
printf '1 right 1\n60 end\n' >script
plays_the_same rover "$PWD/pack/rover" --input "$PWD/script"

# The archive's server admits the pack, which has no sources, as the same build. It can serve the pack too.
quietly elsewhere "$prefix/bin/troupe" token key -o server.key
admits_the_pack() {
    : >served
    elsewhere sh -c 'echo $$ >server.pid && exec timeout 120 "$@"' - \
        "$prefix/bin/troupe" serve "$1" --listen 127.0.0.1:0 --key server.key "${@:2}" >served 2>&1 &
    server=$!
    until grep -qs '^listening on' served; do kill -0 "$server" && sleep 0.05 || fail "$(<served)"; done
    elsewhere timeout 120 "$PWD/pack/rover" --join "$(sed -n 's/^listening on //p' served)" --key "$PWD/server.key" \
        --headless >joined 2>&1 &
    client=$!
    until grep -q 'player 1 has joined' served || ! kill -0 "$client" 2>/dev/null; do sleep 0.05; done
    kill "$(<server.pid)"
    wait "$client" || true # it has lost its server
    wait "$server" && grep -q 'player 1 has joined' served || fail "$(cat served joined)"
}
admits_the_pack rover
admits_the_pack pack --matches 2 --drain 0

# CMake runs from the environment, but with the system's compiler and linker and no other place to look.
unset CMAKE_PREFIX_PATH CMAKE_C_COMPILER_LAUNCHER LDFLAGS
our_cmake=$(command -v cmake)
cmake() { PATH=/usr/bin:/bin "$our_cmake" "$@"; }
quietly cmake -S rover -B build -DCMAKE_C_COMPILER=/usr/bin/cc "-DCMAKE_PREFIX_PATH=$prefix"
for linkage in shared static; do
    quietly cmake -B build -S rover -DTROUPE_STATIC="$([[ $linkage == static ]] && echo ON || echo OFF)"
    quietly cmake --build build
    assert_linkage $linkage build/test_game
    (cd rover && quietly elsewhere ../build/test_game)
done

mapfile -t objects < <(find build/CMakeFiles/{game_archive,test_game}.dir -name '*.c.o')
for package in troupe troupe-static; do
    pkg_config_flags --libs $package
    for flag in "${flags[@]}"; do # the system may have one of the same name
        [[ ! $flag =~ ^-l[^:] || $flag =~ ^-l(m|dl)$ || -e $prefix/lib/lib${flag#-l}.so ]] || fail "it lacks $flag"
    done
    quietly elsewhere cc "${objects[@]}" "${flags[@]}" -o configured
    (cd rover && quietly elsewhere ../configured)
done
