# Servers of twenty matches each. docs/servers.md says how the figures were chosen.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: arena
spec:
  replicas: 2 # until the autoscaler takes over
  scheduling: Packed
  # Servers that an update or a fall in demand has made surplus get no more matches, and so come to be empty.
  allocationOverflow:
    labels:
      takes-matches: "false"
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 40000
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        rooms:
          count: 0
          capacity: 20 # as --matches
      eviction: # GKE Autopilot has no OnUpgrade: say Never there
        safe: OnUpgrade # a drain takes longer than the ten minutes that the cluster's autoscaler waits
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9090"
        spec:
          terminationGracePeriodSeconds: 960 # above --drain, with time to close the recordings
          containers:
            - name: server
              image: arena-server:1.0.0 # yours, where the cluster can pull it
              args:
                - --matches=20
                - --threads=2
                - --drain=900
                - --key=/keys/server.key
                - --metrics=0.0.0.0:9090 # on the pod's network; only the game's port is on the node's
              resources:
                requests:
                  cpu: "2"
                  memory: 1Gi
                limits: # none for the processor: throttling would stall ticks
                  memory: 1Gi
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: keys
                  mountPath: /keys
                  readOnly: true
          volumes:
            - name: keys
              secret:
                secretName: arena-key
