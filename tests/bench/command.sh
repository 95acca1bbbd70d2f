# troupe-bench prints the agreed JSON and a table, and refuses wrong calls.
source tests/support/script.sh
bench=$TROUPE_BUILD_DIR/bin/troupe-bench
[[ -x $bench ]] || skip "troupe-bench is not built"
cd /

number='[0-9.]+(e[-+][0-9]+)?'
shape="^\[\{\"workload\":\"iterate2\",\"n\":100,\"ns\":\{\"troupe\":$number,\"limit\":$number(,\"[a-z_]+\":$number)*\}\}\]$"
json=$("$bench" --only iterate2 --n 100 --json | tr -d ' \n')
[[ $json =~ $shape ]] || fail "unexpected JSON: $json"

table=$("$bench" --n 1 --seconds 0)
for workload in $("$bench" --help | sed -n 's/^Workloads: //p') iterate2 threads; do
    [[ $workload != scale_* ]] || continue
    grep -qE "^$workload +1 +$number " <<<"$table" || fail "$workload has no time for troupe in: $table"
done
[[ $table != *scale_* ]] || fail "the scale workloads ran unasked"
grep -qE "^iterate2 .* (holds|MISSES) within 1.15x of limit \(" <<<"$table" || fail "no verdict in: $table"

# Plain arrays of three components weigh 36 bytes an object, unless a sanitizer's heap does not say.
json=$("$bench" --only memory --n 50000 --seconds 0 --json)
[[ $json =~ \"bytes\":\ \{\"troupe\":\ $number,\ \"limit\":\ (36(\.0[0-9])?|0)[,}] ]] || fail "unexpected weights: $json"

# The scale workloads that need no module agree with their baselines.
"$bench" --only 'scale_[cd]*' --n 3001 --seconds 0 >"$scratch/out" || fail "$(<"$scratch/out")"

# refused TEXT ARGUMENT...
refused() {
    local status=0
    "$bench" "${@:2}" >"$scratch/out" 2>"$scratch/err" || status=$?
    [[ $status == 2 && ! -s $scratch/out && $(<"$scratch/err") == *"$1"* ]] || fail "${*:2}: $status, $(<"$scratch/err")"
}
refused 'Workloads: ' --only iterate
refused 'whole number' --n 0
refused 'whole number' --n 10k
refused 'whole number' --n 99999999999999999999
refused 'from 0 to' --seconds -1
refused 'from 0 to' --seconds nan
refused --help --fast
refused --only hooks
