# A fleet on one host. docs/deploying.md says how to start it.
name: reprise

x-service: &service
  restart: unless-stopped
  logging: {driver: local}

x-check: &check
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 60s

services:
  coordinator:
    <<: *service
    build: {context: .., dockerfile: infra/Dockerfile, target: coordinator}
    environment:
      REPRISE_ADMIN_TOKEN: ${REPRISE_ADMIN_TOKEN:?}
      REPRISE_SECRET_KEY: ${REPRISE_SECRET_KEY:?}
      REPRISE_DATABASE_URL: postgres://reprise:${POSTGRES_PASSWORD:?}@postgres:5432/reprise
      REPRISE_KAFKA_BROKERS: kafka:9092
      REPRISE_REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379
      REPRISE_EVIDENCE_URL: s3://reprise
      REPRISE_KEEP_EVIDENCE: ${REPRISE_KEEP_EVIDENCE:-30d}
      AWS_ENDPOINT: http://s3:8333
      AWS_ALLOW_HTTP: "true"
      AWS_ACCESS_KEY_ID: reprise
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?}
      AWS_REGION: us-east-1
      OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
    ports: ["127.0.0.1:7357:7357"]
    networks: [default, storage]
    volumes: ["coordinator:/var/lib/reprise"]
    cap_drop: [ALL]
    stop_grace_period: 30s
    healthcheck:
      <<: *check
      test: [CMD, curl, --silent, --fail, "http://127.0.0.1:7357/healthz"]
    depends_on:
      postgres: {condition: service_healthy}
      kafka: {condition: service_healthy}
      redis: {condition: service_healthy}
      s3: {condition: service_healthy}
      jaeger: {condition: service_started}

  # Runners are in a profile because their token comes from a coordinator that is already running.
  runner:
    <<: *service
    profiles: [runners]
    build: {context: .., dockerfile: infra/Dockerfile, target: runner}
    scale: 2
    environment:
      REPRISE_SERVER: http://coordinator:7357
      REPRISE_TOKEN: ${REPRISE_RUNNER_TOKEN:-}
      REPRISE_SLOTS: "2"
      REPRISE_DRAIN: 2m
      REPRISE_NO_SANDBOX: "1"
      OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
    shm_size: 1gb
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # The drain, 30 seconds to hand attempts back, and a margin.
    stop_grace_period: 3m
    depends_on:
      coordinator: {condition: service_healthy}

  postgres:
    <<: *service
    image: postgres:15
    command: [postgres, -c, max_connections=200, -c, shared_buffers=256MB, -c, max_wal_size=2GB]
    environment:
      POSTGRES_USER: reprise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    networks: [storage]
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, reprise]

  kafka:
    <<: *service
    image: apache/kafka:4.1.1
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      <<: *check
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9092"]

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      <<: *check
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]

  s3:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    # The master, the volume server and the filer ask for no key, so they stay on the container's loopback.
    command:
      - server
      - -ip=127.0.0.1
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumePreallocate=false
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: reprise
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?}
    networks: [storage]
    volumes: ["s3:/data"]
    # The check also makes the bucket, and passes once it is there.
    healthcheck:
      <<: *check
      test:
        - CMD-SHELL
        - >-
          wget -qO /dev/null http://127.0.0.1:8333/healthz || exit 1;
          wget -qO /dev/null http://127.0.0.1:8888/buckets/reprise/ && exit 0;
          echo s3.bucket.create -name reprise | weed shell -master=127.0.0.1:9333; exit 1

  jaeger:
    <<: *service
    image: jaegertracing/all-in-one:1.62.0
    command: [--memory.max-traces=20000, "--collector.otlp.http.host-port=0.0.0.0:4318"]
    ports: ["127.0.0.1:16686:16686"]

networks:
  # Runners and their browsers cannot reach the database or the evidence.
  storage: {internal: true}

volumes:
  coordinator:
  kafka:
  postgres:
  s3:
