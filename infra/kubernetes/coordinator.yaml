apiVersion: apps/v1
kind: Deployment
metadata:
  name: reprise-coordinator
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: reprise-coordinator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: reprise-coordinator}
    spec:
      automountServiceAccountToken: false
      # Service links would add variables whose names start with REPRISE_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: reprise-coordinator}
      containers:
        - name: coordinator
          image: reprise-coordinator
          envFrom:
            - secretRef: {name: reprise-coordinator}
          # Named one by one so that no pod starts without them: replicas must share all of their state.
          env:
            - name: REPRISE_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: reprise-coordinator, key: REPRISE_DATABASE_URL}
            - name: REPRISE_KAFKA_BROKERS
              valueFrom:
                secretKeyRef: {name: reprise-coordinator, key: REPRISE_KAFKA_BROKERS}
            - name: REPRISE_REDIS_URL
              valueFrom:
                secretKeyRef: {name: reprise-coordinator, key: REPRISE_REDIS_URL}
            - name: REPRISE_EVIDENCE_URL
              valueFrom:
                secretKeyRef: {name: reprise-coordinator, key: REPRISE_EVIDENCE_URL}
            - name: REPRISE_SECRET_KEY
              valueFrom:
                secretKeyRef: {name: reprise-coordinator, key: REPRISE_SECRET_KEY}
          ports:
            - {name: api, containerPort: 7357}
          startupProbe:
            tcpSocket: {port: api}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /healthz, port: api}
            periodSeconds: 5
            timeoutSeconds: 3
          # /healthz fails while the database is away, which a restart would not mend.
          livenessProbe:
            tcpSocket: {port: api}
          # Gives the Service time to stop sending connections here.
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/reprise}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: reprise-coordinator
spec:
  selector: {app.kubernetes.io/name: reprise-coordinator}
  ports:
    - {name: api, port: 7357, targetPort: api}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: reprise-coordinator
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: reprise-coordinator}
