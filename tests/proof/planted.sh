# The golden check can fail: on one wrong digit, on a missing line, and on a scenario whose multiplications are fused.
source tests/support/script.sh
cd tests/proof
proof=$TROUPE_BUILD_DIR/bin/troupe-proof

sed -E '/^2000 /{s/^(2000 )[^0]/\10/;t;s/^(2000 )0/\11/}' golden.txt >"$scratch/wrong.txt"
quietly "$proof" "$scratch" --golden "$scratch/wrong.txt" --ticks 1000
fails_with "golden: 2000" "$proof" "$scratch" --golden "$scratch/wrong.txt" --ticks 2000
fails_with "has no line for: 1000" "$proof" "$scratch" --golden /dev/null --ticks 1000

grep -qw fma /proc/cpuinfo || exit 0
quietly "$CC" -O2 -mfma -ffp-contract=fast -w -I"$root/include" ./*.c -o "$scratch/fused" \
    -L"$TROUPE_BUILD_DIR/lib" -Wl,-rpath,"$TROUPE_BUILD_DIR/lib" -ltroupe-core -lm
fails_with "the run differs" "$scratch/fused" "$scratch" --ticks 1000
