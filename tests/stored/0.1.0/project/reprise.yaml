project: stored
environments:
  local:
    base_url: http://127.0.0.1:17391
    timeout: 1s
    secrets: {password: {env: DOOR_PASSWORD}}
model:
  default: {provider: openai-compatible, name: scripted, url: "http://127.0.0.1:17391/v1"}
