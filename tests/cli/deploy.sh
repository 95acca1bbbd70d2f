# The files in deploy/ agree with each other, and with the server's options.
source tests/support/script.sh

value() { sed -n "s/^[ -]*$1[:=] *\([0-9]*\).*/\1/p" deploy/fleet.yaml; }

(($(value terminationGracePeriodSeconds) >= $(value drain) + 30)) || fail "a pod would be killed before it has drained"
(($(value capacity) == $(value matches))) || fail "the counter's capacity is not the number of matches"
grep -q "^ENTRYPOINT .*:$(value containerPort)\"" deploy/Dockerfile || fail "the image listens on another port"

# Options are read before --help is heeded, and nothing is started.
mapfile -t options < <(sed -n 's/^ *- \(--[^ ]*\).*/\1/p' deploy/fleet.yaml)
((${#options[@]} > 3)) || fail "the Fleet's options were not found"
quietly "$1" serve "${options[@]}" --help
