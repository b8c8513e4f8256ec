# Two nodes on one machine, on ports 8001 and 8002 of loopback. See docs/cluster.md.
#   POSTGRES_PASSWORD=$(openssl rand -hex 16) docker compose up --build
# Keep that password: the database takes it at its first start only.
name: cutcard

x-node: &node
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    CUTCARD_DATABASE_URL: postgresql://cutcard:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}@postgres/cutcard
    CUTCARD_REDIS_URL: redis://redis:6379/0
    CUTCARD_DEMO: ${CUTCARD_DEMO:-false}
    CUTCARD_TRUSTED_PROXIES: ${CUTCARD_TRUSTED_PROXIES:-}
  volumes:
    - keys:/home/cutcard/keys
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  node-1:
    <<: *node
    ports: ["127.0.0.1:8001:8000"]

  node-2:
    <<: *node
    ports: ["127.0.0.1:8002:8000"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: cutcard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "cutcard"]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", ""]

volumes:
  database:
  keys:
