# Temporal on PostgreSQL, its UI, and a togreen worker. See docs/temporal.md.
#
#   GITHUB_TOKEN=... docker compose up --build --detach
#   TEMPORAL_ADDRESS=127.0.0.1:7233 togreen drive <pr>
name: togreen

services:
  postgres:
    image: postgres:16.13-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: &database-password ${POSTGRES_PASSWORD:-temporal}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      # Over TCP, because the server that initializes the volume answers on its socket too early.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]
      interval: 2s
      retries: 60

  # Creates Temporal's two databases and brings their schemas up to date, then exits.
  schema:
    image: &admin-tools temporalio/admin-tools:1.31.0
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      SQL_PASSWORD: *database-password
    networks: [database]
    entrypoint: [/bin/sh, -euc]
    command:
      - |
        migrate() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres --port 5432 --user temporal --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        migrate temporal temporal
        migrate temporal_visibility visibility

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    depends_on:
      schema: { condition: service_completed_successfully }
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *database-password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic-config.yaml
    configs:
      - source: dynamic-config
        target: /etc/temporal/dynamic-config.yaml
    ports:
      - 127.0.0.1:7233:7233
    networks: [default, database]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, '7233']
      interval: 2s
      retries: 60

  # Creates the namespace if it is missing, then exits.
  namespace:
    image: *admin-tools
    restart: on-failure:10
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [/bin/sh, -euc]
    command:
      - |
        temporal operator namespace describe --namespace default ||
          temporal operator namespace create --namespace default --retention 8760h

  ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports:
      - 127.0.0.1:8233:8080
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, '8080']
      interval: 5s
      retries: 24

  # It has no port to check: it exits when it cannot start, and is restarted.
  worker:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 15s
    depends_on:
      namespace: { condition: service_completed_successfully }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      GITHUB_TOKEN: ${GITHUB_TOKEN:-}
      GITHUB_API_URL: ${GITHUB_API_URL:-}
    volumes:
      - worker:/var/lib/togreen
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

# The server wants this file to exist. Overrides of its defaults go here.
configs:
  dynamic-config:
    content: '{}'

# The worker runs a pull request's code, so it has no route to the database.
networks:
  database:
    internal: true

volumes:
  postgres:
  worker:
