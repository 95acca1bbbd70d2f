# What the manual's prose names exists: declarations, flags, files, links and anchors.
source tests/support/script.sh
troupe=$1
[[ -x $troupe ]] || skip "the troupe command is not built"
need_python

tests/docs/prose.py "$troupe"

# Each kind of fault is found, at its line.
cat >"$scratch/page.md" <<'END'
# A page
`tr_spawn` and `tr_spawned`, with `troupe run GAME --ticks 1 --strict` or `--tics`.
[Here](#a-page), [there](#no-page) and [elsewhere](gone.md), in `world/state.h` and `world/gone.h`.
END
if tests/docs/prose.py "$troupe" "$scratch/page.md" 2>"$scratch/found"; then fail "a faulty page passed"; fi
diff - <(sed 's/.*page\.md://' "$scratch/found") <<'END'
2: there is no name tr_spawned
2: there is no flag --strict of troupe run
2: there is no flag --tics
3: there is no file world/gone.h
3: there is no heading #no-page
3: there is no file gone.md
END
