apiVersion: apps/v1
kind: Deployment
metadata:
  name: reprise-runner
spec:
  # KEDA sets the number of replicas.
  selector:
    matchLabels: {app.kubernetes.io/name: reprise-runner}
  template:
    metadata:
      labels: {app.kubernetes.io/name: reprise-runner}
    spec:
      # The drain, 30 seconds to hand attempts back, and a margin.
      terminationGracePeriodSeconds: 180
      automountServiceAccountToken: false
      # Service links would add variables whose names start with REPRISE_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: runner
          image: reprise-runner
          env:
            - {name: REPRISE_SERVER, value: "http://reprise-coordinator:7357"}
            # These two must match the trigger in scaling.yaml.
            - {name: REPRISE_SLOTS, value: "2"}
            - {name: REPRISE_BROWSERS, value: chromium}
            - {name: REPRISE_DRAIN, value: 2m}
            - {name: REPRISE_NO_SANDBOX, value: "1"}
            - name: REPRISE_TOKEN
              valueFrom:
                secretKeyRef: {name: reprise-runner, key: token}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /home/reprise}
            - {name: tmp, mountPath: /tmp}
            - {name: shm, mountPath: /dev/shm}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - {name: shm, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
