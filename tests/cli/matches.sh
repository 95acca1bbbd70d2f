# A server of many matches as a process: its signals, its log and its recordings.
source tests/support/duet.sh

# await COUNT TEXT
await() {
    local deadline=$((SECONDS + 60))
    until (($(cat server.out server.log | grep -cF -- "$2") >= $1)); do
        ((SECONDS < deadline)) || fail "'$2' never came: $(cat ./*.log)"
        sleep 0.05
    done
}

serve() {
    : >server.out >server.log
    timeout -k 5 120 "$troupe" serve duet --listen 127.0.0.1:0 --matches 3 --max-load 100 "$@" >server.out 2>server.log &
    started+=("${server:=$!}")
    await 1 "metrics on http://127.0.0.1:"
    address=$(sed -n 's/^listening on //p' server.out)
}

join() {
    timeout -k 5 120 "$troupe" join duet "${@:2}" --headless 2>"$1.log" &
    started+=($!)
}

# ---- SIGTERM drains ----

quietly "$troupe" token key -o server.key
serve --key server.key --record "all films" --drain 3
"$troupe" token "$address" --key server.key --match 18446744073709551615 -o ada.token
join ada --token ada.token
join bob "$address" --key server.key --match 2
await 1 '"match": "18446744073709551615", "message": "player 1 has joined'
await 1 '"match": "2", "message": "player 1 has joined'
kill -TERM "$server"
await 1 "draining"
wait "$server" || fail "the server did not end in good order: $(<server.log)"
await 2 "since the server is shutting down"
wait
grep -q "the server is shutting down" ada.log || fail "a player was told: $(<ada.log)"

line='^\{"time": "[0-9T:.-]+Z", "level": "[a-z]+"(, "match": "[0-9]+")?, "message": "([^"\\]|\\.)*"\}$'
! grep -vE "$line" server.log || fail "those lines of the log are no JSON"
films=("all films"/*.match)
((${#films[@]} == 2)) || fail "the recordings are: ${films[*]}"
quietly "$troupe" replay "${films[0]}" --verify
ticks=$("$troupe" info "${films[1]}" --json | sed 's/.*"ticks": \([0-9]*\).*/\1/')
((ticks > 60)) || fail "a match ended after $ticks ticks, and did not wait for the deadline"

# ---- Ctrl-C does not wait ----

unset server
serve --log-format text
join cy "$address"
await 1 "player 1 has joined"
kill -INT "$server"
wait "$server" || fail "the server did not end in good order: $(<server.log)"
[[ -z $(ls data/troupe/servers) ]] || fail "the server has left its key behind"

# ---- Wrong calls ----

fails_with "--drain needs --matches" "$troupe" serve duet --drain 5
fails_with "from 1 to 1024" "$troupe" serve duet --matches 1025
fails_with "must be a port" env AGONES_SDK_HTTP_PORT=sidecar "$troupe" serve duet
fails_with '"level": "error", "message": "' timeout 60 "$troupe" serve duet --listen 127.0.0.1:0 --matches 2 --scene none.json
