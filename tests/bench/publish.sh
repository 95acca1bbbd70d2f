# publish-bench.py writes the table and the chart, shows what is lost, and leaves the page alone on bad input.
source tests/support/script.sh
command -v python3 >/dev/null || skip "python3 is missing"
page=$scratch/benchmarks.md
chart=$scratch/images/benchmarks.svg
cp docs/benchmarks.md "$page"

figures='[
  {"workload": "walk", "n": 10000, "ns": {"troupe": 2, "entt_view": 9, "entt_group": 8},
   "targets": [{"of": "ns", "goal": "2x EnTT", "reached": "4.00x", "holds": true}]},
  {"workload": "walk", "n": 1000000, "ns": {"troupe": 1234.5, "entt_view": 900, "entt_group": 0.25},
   "targets": [{"of": "ns", "goal": "2x EnTT", "reached": "0.00x", "holds": false}]}
]'
tools/publish-bench.py "$scratch" <<<"$figures"
row='| `walk` | 10k / 1M | 2.0 / 1,234 |  | 9.0 / 900 | 8.0 / 0.25 |  |  | 2x EnTT: 4.00x / **✗ 0.00x** |'
grep -qxF "$row" <(sed 's/&nbsp;/ /g' "$page") || fail "the row is not in: $(<"$page")"
grep -qF 'Of 2 targets, 1 hold' "$page" && grep -qx '## Method' "$page" || fail "the page is not whole: $(<"$page")"

# EnTT's faster side is drawn: right of troupe's line in the first panel, and left of it in the second.
python3 - "$chart" <<'PYTHON' || fail "the marks are misplaced in: $(<"$chart")"
import sys, xml.etree.ElementTree as tree
paths = list(tree.parse(sys.argv[1]).iterfind(".//{*}path"))
def xs(style): return [float(p.get("d")[1:].split(",")[0]) for p in paths if p.get("class") == style]
(_, won, lost), (first, second) = xs("entt"), xs("troupe")
sys.exit(not (first < won and lost < second))
PYTHON

cp "$page" "$scratch/first"
tools/publish-bench.py "$scratch" <<<"$figures"
cmp -s "$page" "$scratch/first" || fail "a second run changed the page"
for input in '' '[]' "${figures%]}" '[{"workload": "walk", "n": 1, "ns": {"troupe": 1}}]'; do
    ! tools/publish-bench.py "$scratch" <<<"$input" 2>"$scratch/err" || fail "accepted: $input"
    grep -q '^publish-bench: ' "$scratch/err" && cmp -s "$page" "$scratch/first" || fail "$input: $(<"$scratch/err")"
done

bench=$TROUPE_BUILD_DIR/bin/troupe-bench
[[ -x $bench ]] || exit 0
"$bench" --n 2 --seconds 0 --json --targets | tools/publish-bench.py "$scratch"
grep -q '^| `threads` | 2 | ' "$page" || fail "troupe-bench's own output gave: $(<"$page")"
