# Twelve clients of the arena, in each mode and with every fault, end equal to their server.
source tests/support/script.sh

for scene in capture escort; do
    "$1" netsim examples/arena --scene "match/$scene.json" --clients 12 --profile poor --faults --seconds 45 --json >"$scratch/report"
    grep -q '"converged": true' "$scratch/report" || fail "$scene: $(cat "$scratch/report")"
done
