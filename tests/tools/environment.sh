# tools/environment.sh, with a stand-in for the package manager and a PATH that has no real one.
source tests/support/script.sh
script=$root/tools/environment.sh
mkdir "$scratch/a checkout" "$scratch/path"
cd "$scratch/a checkout"

for tool in bash cat chmod curl flock grep mkdir mv rm sha256sum sleep touch tr uname; do
    ln -s "$(command -v $tool)" "$scratch/path/" || skip "$tool is absent"
done
cat >"$scratch/manager" <<'END'
#!/usr/bin/env bash
echo "${0##*/} $1" >>calls
while [[ $1 != --prefix ]]; do shift; done
mkdir "$2" && sleep 0.2 && [[ ! -e interrupt ]] && cat "$4" >"$2/packages"
END

environment() {
    PATH=$scratch/path TROUPE_CACHE=${cache:-$scratch/cache} TROUPE_MICROMAMBA_URL=file://$scratch/${url:-manager} \
        "$script" "$PWD/list.yml"
}
expect_calls() {
    [[ $(cat calls) == "$1" ]] || fail "expected the calls '$1', got '$(cat calls)'"
    : >calls
}

echo "With no package manager, it says so and fetches one; a failed fetch leaves nothing behind."
echo 'dependencies: [one]' >list.yml
url=absent fails_with 'could not fetch micromamba' environment
first=$(environment 2>messages)
grep -q 'found no micromamba, mamba or conda' messages || fail "it did not say so"
cmp list.yml "$first/packages"
expect_calls 'micromamba create'

echo "The same list gives the same environment, whatever its comments."
echo '# a comment' >>list.yml
[[ $(environment) == "$first" ]] || fail "a comment changed the environment"
expect_calls ''

echo "Another list gets another environment, and an interrupted creation starts again."
echo 'dependencies: [two]' >list.yml
touch interrupt
fails_with 'could not create' environment
rm interrupt
second=$(environment)
[[ $second != "$first" ]] || fail "two lists share an environment"
cmp list.yml "$second/packages"
expect_calls $'micromamba create\nmicromamba create'

echo "Builds that start together create it once, with the manager on PATH, and each waits until it is whole."
echo 'dependencies: [three]' >list.yml
install "$scratch/manager" "$scratch/path/conda"
cmp list.yml "$(environment)/packages" &
cmp list.yml "$(environment)/packages"
wait $!
expect_calls 'conda env'

echo "A cache folder with a space is refused, with the mend."
cache="$scratch/a cache" fails_with 'set TROUPE_CACHE' environment
