# A whole installation on one machine. Its settings are in .env: see docs/deploy.md.

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # which is rotated, so that logs cannot fill the disk

x-metacrowd: &metacrowd
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    METACROWD_URL: ${METACROWD_URL:?Run deploy/make-env first. See docs/deploy.md}
    METACROWD_SECRET_KEY: ${METACROWD_SECRET_KEY:?Run deploy/make-env first. See docs/deploy.md}
    METACROWD_WEBHOOK_NETWORKS: ${METACROWD_WEBHOOK_NETWORKS:-}
    METACROWD_PROXIES: ${METACROWD_PROXIES:-}
    METACROWD_EMAIL_FROM: ${METACROWD_EMAIL_FROM:-}
    METACROWD_LOG_FORMAT: ${METACROWD_LOG_FORMAT:-}
    METACROWD_LOG_LEVEL: ${METACROWD_LOG_LEVEL:-}
    METACROWD_RATE_LIMITS: ${METACROWD_RATE_LIMITS:-on}
    METACROWD_UPGRADE_COPY: ${METACROWD_UPGRADE_COPY:-on}
    EMAIL_URL: ${EMAIL_URL:-}
    DATABASE_URL: postgres://metacrowd:${POSTGRES_PASSWORD}@${POSTGRES_HOST:-postgres}:5432/metacrowd
    REDIS_URL: redis://:${REDIS_PASSWORD}@${REDIS_HOST:-redis}:6379/0

x-jobs: &jobs
  <<: *metacrowd
  depends_on:
    web: { condition: service_healthy } # it has then migrated
    redis: { condition: service_healthy }

x-job-check: &job-check
  interval: 1m
  timeout: 30s
  start_period: 1m

services:
  postgres:
    <<: *service
    image: postgres:17
    command: [postgres, -c, max_connections=200, -c, shared_buffers=512MB]
    shm_size: 512m
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: metacrowd
      POSTGRES_DB: metacrowd
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Run deploy/make-env first. See docs/deploy.md}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since a passing server listens on the socket while the database is first made.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=metacrowd]
      interval: 5s
      start_period: 5m

  # It saves nothing: jobs are rows in PostgreSQL, and beat sends again what Redis has lost.
  redis:
    <<: *service
    image: redis:7-alpine
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?Run deploy/make-env first. See docs/deploy.md}
      - --maxmemory-policy
      - noeviction
      - --save
      - ""
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, redis-cli -p 6379 ping | grep -q PONG]
      interval: 5s

  # Its health check is the Dockerfile's.
  web:
    <<: *metacrowd
    command: [metacrowd, serve, --host, 0.0.0.0, --port, "8000", --no-jobs, --processes, "${WEB_PROCESSES:-2}"]
    ports:
      - ${WEB_ADDRESS:-127.0.0.1}:${WEB_PORT:-8000}:8000
    volumes:
      - data:/data
    depends_on:
      postgres: { condition: service_healthy }

  prompt:
    <<: *jobs
    command: [celery, -A, metacrowd, worker, --queues=prompt, --hostname=prompt@%h, --concurrency=2, --without-gossip, --without-mingle]
    deploy:
      replicas: ${PROMPT_WORKERS:-1}
    healthcheck:
      <<: *job-check
      test: [CMD-SHELL, CELERY_BROKER_URL=$$REDIS_URL celery inspect ping --timeout 10 --destination prompt@$$(hostname)]

  long:
    <<: *jobs
    command: [celery, -A, metacrowd, worker, --queues=long, --hostname=long@%h, --concurrency=1, --without-gossip, --without-mingle]
    deploy:
      replicas: ${LONG_WORKERS:-1}
    healthcheck:
      <<: *job-check
      test: [CMD-SHELL, CELERY_BROKER_URL=$$REDIS_URL celery inspect ping --timeout 10 --destination long@$$(hostname)]

  beat:
    <<: *jobs
    container_name: ${COMPOSE_PROJECT_NAME:-metacrowd}-beat # so Compose refuses to start a second
    command: [celery, -A, metacrowd, beat, "--scheduler=metacrowd.server.pulse:Scheduler"]
    healthcheck:
      <<: *job-check
      test: [CMD-SHELL, find pulse -mmin -1 | grep -q .]

  proxy:
    <<: *service
    profiles: [proxy]
    image: caddy:2-alpine
    environment:
      METACROWD_URL: ${METACROWD_URL}
      WEB_SERVERS: ${WEB_SERVERS:-web:8000}
    ports:
      - "80:80"
      - "443:443"
      - "443:443/udp"
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/reverse_proxy/upstreams"]
      interval: 30s

volumes:
  postgres:
  data:
  certificates:
