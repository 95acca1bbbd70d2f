# Servers and clients in separate processes, over real UDP on loopback.
source tests/support/duet.sh
server_program=$(dirname "$1")/troupe-server

# await FILE TEXT
await() {
    local deadline=$((SECONDS + 60))
    until grep -qF -- "$2" "$1" 2>/dev/null; do
        ((SECONDS < deadline)) || fail "'$2' never came in $1: $(cat ./*.log)"
        sleep 0.05
    done
}

# launch NAME ARGUMENT...: starts troupe, with its output in NAME.out and NAME.log, and sets $process.
launch() {
    rm -f "$1.out" "$1.log"
    timeout -k 5 120 "$troupe" "${@:2}" >"$1.out" 2>"$1.log" &
    process=$!
    started+=("$process")
}

serve() {
    launch server serve duet "$@"
    server=$process
    await server.out "listening on "
    address=$(sed -n 's/^listening on //p' server.out)
}

stop() { kill "$1" && wait "$1" || fail "a process did not end in good order: $(cat ./*.log)"; }
join() { timeout 60 "$troupe" join duet "$@" --headless; }

# ---- The server's program ----

devices=$(ldd "$server_program" | awk '{ print $1 }' | grep -E 'SDL|openal|vulkan|GL|libX|libxcb|wayland|asound|pulse|sndfile' || true)
[[ -z $devices ]] || fail "troupe-server links $devices"
exported() { nm --dynamic --defined-only --format=posix "$1" | awk '/^tr_/ { print $1 }' | sort; }
missing=$(comm -23 <(exported "$TROUPE_BUILD_DIR/lib/libtroupe.so") <(exported "$server_program"))
[[ -z $missing ]] || fail "a game that calls these would not load in troupe-server:" $missing

# ---- Playing, on each family of addresses ----

# It repeats, since what is pressed while a client connects is lost.
for tick in $(seq 10 20 3000); do printf '%d move 1\n%d move 0\n%d onward 1\n%d onward 0\n' \
    "$tick" $((tick + 5)) $((tick + 10)) $((tick + 11)); done >walk.input

hosts=(127.0.0.1)
if grep -qs '^0\{31\}1 ' /proc/net/if_inet6; then hosts+=('[::1]'); else echo "this machine has no IPv6 loopback"; fi
for host in "${hosts[@]}"; do
    serve --listen "$host:0" --max-clients 2
    [[ $address == "$host:"* ]] || fail "the server is at $address"
    await server.log "the bell has"
    launch idle join duet "$address" --headless --json --log debug
    idle=$process
    await server.log "player 1"
    launch walker join duet "$address" --headless --input walk.input --ticks 3000 --profile good
    await server.log "player 2 goes on after"
    fails_with "the server is full" join "$address"
    stop "$process"
    await idle.log "second.json"
    stop "$idle"
    grep -q '"scene": "second.json", "connections": \[{"player": 1,' idle.out || fail "the idle client has $(<idle.out)"

    fails_with "another version of the game" join "$address" --build 2.0
    fails_with "another program has that port" "$troupe" serve duet --listen "$address"
    launch last join duet "$address" --headless --client-id 7
    await server.log "as client 0000000000000007"
    stop "$server"
    if wait "$process"; then fail "a client did not notice that its server had gone"; fi
    await last.log "the server has closed"
    fails_with "no server of yours is running" join "$address"
done

# ---- With no window, a client ends with its connection, though its game would go back to a menu ----

mkdir leaver
echo '{}' >leaver/troupe.json
cat >leaver/game.c <<'END'
#include <troupe/online.h>
static void leave(tr_app *app, tr_world *w) {
    if (tr_app_net(app) && tr_net_status_of(tr_app_net(app)).state == TR_NET_ENDED) tr_app_leave(app);
}
TR_GAME(.between_ticks = leave);
END
serve --listen 127.0.0.1:0
fails_with "another version of the game" timeout 60 "$troupe" join leaver "$address" --headless --ticks 3000
stop "$server"

# ---- Keys and tokens ----

quietly "$troupe" token key -o server.key
fails_with "there is one already" "$troupe" token key -o server.key
fails_with "needs --key" "$troupe" token 127.0.0.1
"$troupe" token key >other.key
serve --listen 127.0.0.1:0 --key server.key
"$troupe" token "$address" --key server.key --client-id 17 --timeout 1 >ada.token
launch ada join duet --token ada.token --headless
await server.log "as client 0000000000000011"
stop "$process"
fails_with "connecting timed out" join --token ada.token
fails_with "no server of yours" join "$address"
fails_with "this is no key" join "$address" --key ada.token
launch friend join duet "$address" --key server.key --headless --client-id 18
await server.log "as client 0000000000000012"
stop "$process"

# ---- Builds ----

cp -r duet copy
sed -i 's/$/\r/' copy/*.c
launch copy join copy "$address" --key server.key --headless --client-id 19
await server.log "as client 0000000000000013"
stop "$process"
printf 'int cheat;\n' >copy/cheat.c
fails_with "the server's build is \"Duet " timeout 60 "$troupe" join copy "$address" --key server.key --headless
stop "$server"
fails_with "this is no game" timeout 60 "$troupe" serve duet/first.json --listen 127.0.0.1:0

# ---- All at once ----

timeout 60 "$troupe" run duet --players 2 --profile clean --headless --ticks 90 --json >party.out 2>party.log ||
    fail "$(<party.log)"
[[ $(grep -c '"net"' party.out) == 1 ]] || fail "the party printed $(<party.out)"
grep -q "player 1 has joined" party.log || fail "nobody came to the party: $(<party.log)"
[[ -z $(ls data/troupe/servers) ]] || fail "a server has left its key behind"
fails_with "is for a game that runs alone" "$troupe" run duet --players 2 --record r.tape
fails_with "lies in the game's folder" "$troupe" run duet --players 1 --headless --scene "$root/tests/cli/duet/first.json"
