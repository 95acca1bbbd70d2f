# What a back end creates for each match. It fills the servers that are in use before it takes a fresh one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  priorities:
    - {type: Counter, key: rooms, order: Ascending}
  selectors:
    - gameServerState: Allocated
      matchLabels: {agones.dev/fleet: arena, takes-matches: "true"}
      counters:
        rooms: {minAvailable: 1}
    - gameServerState: Ready
      matchLabels: {agones.dev/fleet: arena}
      counters:
        rooms: {minAvailable: 1}
  metadata:
    labels: {takes-matches: "true"}
  counters:
    rooms: {action: Increment, amount: 1}
