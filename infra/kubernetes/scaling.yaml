apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: reprise-runner
spec:
  scaleTargetRef: {name: reprise-runner}
  minReplicaCount: 0
  maxReplicaCount: 20
  pollingInterval: 5
  cooldownPeriod: 300
  triggers:
    - type: metrics-api
      metricType: AverageValue
      metadata:
        url: http://reprise-coordinator.reprise.svc:7357/v1/demand?browser=chromium
        valueLocation: demand
        # The slots of one runner.
        targetValue: "2"
        authMode: bearer
      authenticationRef: {name: reprise-scaler}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: reprise-scaler
spec:
  secretTargetRef:
    - {parameter: token, name: reprise-scaler, key: token}
