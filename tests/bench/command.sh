# troupe-bench prints the agreed JSON and a table, and refuses wrong calls.
source tests/support/script.sh
bench=$TROUPE_BUILD_DIR/bin/troupe-bench
[[ -x $bench ]] || skip "troupe-bench is not built"
cd /

number='[0-9.]+(e[-+][0-9]+)?'
shape="^\[\{\"workload\":\"iterate2\",\"n\":100,\"ns\":\{\"troupe\":$number,\"limit\":$number(,\"[a-z_]+\":$number)+\}\}\]$"
json=$("$bench" --only iterate2 --n 100 --json | tr -d ' \n')
[[ $json =~ $shape ]] || fail "unexpected JSON: $json"

table=$("$bench" --n 1 --seconds 0)
for workload in $("$bench" --help | sed -n 's/^Workloads: //p') iterate2 hooks restore_1pct; do
    grep -qE "^$workload +1 +$number " <<<"$table" || fail "$workload has no time for troupe in: $table"
done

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
refused --help --fast
refused --only hooks
