# docs/deploying.md lists the Secrets and services that these need.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# The address in scaling.yaml names the namespace too.
namespace: reprise
resources:
  - coordinator.yaml
  - runner.yaml
  - scaling.yaml
images:
  - {name: reprise-coordinator, newName: registry.example.com/reprise-coordinator, newTag: 0.1.0}
  - {name: reprise-runner, newName: registry.example.com/reprise-runner, newTag: 0.1.0}
