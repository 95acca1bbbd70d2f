# Keeps rooms to spare, so that an allocation never waits for a pod or a node to start.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: arena
spec:
  fleetName: arena
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 15%
      minCapacity: 40
      maxCapacity: 10000
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
