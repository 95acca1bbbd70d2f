# The golden check passes from a saved game and a recording, and can fail:
# on one wrong digit, on a missing line, and on a scenario whose multiplications are fused.
source tests/support/script.sh
cd tests/proof
proof=$TROUPE_BUILD_DIR/bin/troupe-proof

quietly "$proof" "$scratch" --ticks 2000
mkdir "$scratch/again"
quietly "$proof" "$scratch/again" --ticks 2000 --from "$scratch/late.save"
quietly "$proof" "$scratch/again" --replay "$scratch/late.rec"

sed -E '/^2000 /{s/^(2000 )[^0]/\10/;t;s/^(2000 )0/\11/}' golden.txt >"$scratch/wrong.txt"
fails_with "golden: 2000" "$proof" "$scratch/again" --golden "$scratch/wrong.txt" --from "$scratch/late.save"
fails_with "has no line for: 1000" "$proof" "$scratch/again" --golden /dev/null --ticks 1000

grep -qw fma /proc/cpuinfo || exit 0
quietly "$CC" -O2 -mfma -ffp-contract=fast -w -I"$root/include" ./*.c -o "$scratch/fused" \
    -L"$TROUPE_BUILD_DIR/lib" -Wl,-rpath,"$TROUPE_BUILD_DIR/lib" -ltroupe-core -lm
fails_with "the run differs" "$scratch/fused" "$scratch/again" --ticks 1000
fails_with "late.rec: " "$scratch/fused" "$scratch/again" --replay "$scratch/late.rec"
