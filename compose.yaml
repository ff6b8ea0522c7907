# The API, two workers and PostgreSQL. docs/reference/deploying.md says how to start and use them.
#
# THE WORKERS HOLD THE DOCKER ENGINE'S SOCKET, WHICH MAKES THEM ROOT ON THIS MACHINE: whoever controls a worker can start
# a container that mounts any file. They need it to start sandboxes, which get neither the socket nor a key.
# Use a machine that does nothing else, or a rootless engine.

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-database: &database
  RESOLVE_DATABASE_URL: postgresql://resolve@postgres/resolve
  PGPASSWORD: &password ${RESOLVE_DATABASE_PASSWORD:?set it to a secret of your own}

# A variable with no value is passed on from `.env` or from your shell, if it is set there.
x-proxies: &proxies
  http_proxy:
  https_proxy:
  no_proxy:
  HTTP_PROXY:
  HTTPS_PROXY:
  NO_PROXY:

# The API fetches and pushes. A worker fetches when it is the one that fires a schedule.
x-forges: &forges
  GH_TOKEN:
  GITHUB_TOKEN:
  GITHUB_SERVER_URL:
  GH_HOST:
  GH_ENTERPRISE_TOKEN:
  GITHUB_ENTERPRISE_TOKEN:
  GITLAB_TOKEN:
  GITLAB_HOST:
  GITEA_TOKEN:
  GITEA_SERVER_URL:
  FORGEJO_TOKEN:
  FORGEJO_SERVER_URL:

x-resolve: &resolve
  <<: *confined
  init: true
  build:
    context: .
    dockerfile: orchestrator/deploy/service.Dockerfile
    args:
      <<: *proxies
      BASE_IMAGE: &base ${RESOLVE_BASE_IMAGE:-debian:bookworm-slim}
      PIP_INDEX_URL:
  depends_on:
    postgres: {condition: service_healthy}
  networks: [default, database]

x-config: &config
  type: bind
  source: ${RESOLVE_CONFIG_FILE:-/dev/null}
  target: /etc/resolve/config.toml
  read_only: true

x-certificates: &certificates
  type: bind
  source: ${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}
  target: /etc/ssl/certs/ca-certificates.crt
  read_only: true

services:
  api:
    <<: *resolve
    command: [serve, --host, 0.0.0.0, --root, /repos, --request-log, "-"]
    working_dir: /repos
    user: ${RESOLVE_API_USER:-65534:65534}
    environment:
      <<: [*database, *proxies, *forges]
      RESOLVE_TOKEN: ${RESOLVE_TOKEN:?set it to a secret of your own}
      RESOLVE_GIT_URLS:
      RESOLVE_ISSUE_HOSTS:
      RESOLVE_HOSTS:
    ports: ["127.0.0.1:${RESOLVE_PORT:-8765}:8765"]
    volumes:
      - api-state:/state
      - *config
      - *certificates
      - ${RESOLVE_REPOS:-no-repos}:/repos:${RESOLVE_REPOS_MODE:-ro}
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8765/healthz"]
      interval: 5s
      start_period: 2m

  worker:
    <<: *resolve
    command: [worker, --drain, 20s, --heartbeat, /tmp/heartbeat]
    stop_grace_period: 45s
    deploy: {replicas: 2}
    # With the socket, another user would be no less powerful. The capability lets root use your files and socket.
    user: "0:0"
    cap_add: [DAC_OVERRIDE]
    environment:
      <<: [*database, *proxies, *forges]
      RESOLVE_MODEL:
      RESOLVE_PULL:
      OPENAI_API_KEY:
      OPENAI_BASE_URL:
      ANTHROPIC_API_KEY:
      ANTHROPIC_BASE_URL:
      PIP_INDEX_URL:
      PIP_EXTRA_INDEX_URL:
      PIP_TRUSTED_HOST:
      UV_DEFAULT_INDEX:
      UV_INDEX:
      NPM_CONFIG_REGISTRY:
      NPM_CONFIG_USERCONFIG: /etc/npmrc
      GOPROXY:
      GOSUMDB:
      GONOSUMDB:
      GOPRIVATE:
      GONOPROXY:
      CONDA_CHANNEL_ALIAS:
      CARGO_HOME: /etc/cargo
    volumes:
      - worker-state:/state
      - *config
      - *certificates
      - {type: bind, source: "${PIP_CONFIG_FILE:-/dev/null}", target: /etc/pip.conf, read_only: true}
      - {type: bind, source: "${NPM_CONFIG_USERCONFIG:-/dev/null}", target: /etc/npmrc, read_only: true}
      - {type: bind, source: "${CARGO_CONFIG_FILE:-/dev/null}", target: /etc/cargo/config.toml, read_only: true}
      - type: bind
        source: ${RESOLVE_DOCKER_SOCKET:-/var/run/docker.sock}
        target: /var/run/docker.sock
    healthcheck:
      # It has looked for runs in the database lately, and the engine answers.
      test: >-
        find /tmp/heartbeat -newermt '30 seconds ago' | grep -q . &&
        curl --fail --silent --noproxy '*' --unix-socket /var/run/docker.sock http://localhost/_ping
      interval: 5s
      start_period: 2m

  postgres:
    <<: *confined
    build:
      context: orchestrator/deploy
      dockerfile: postgres.Dockerfile
      args:
        <<: *proxies
        BASE_IMAGE: *base
    environment:
      PGPASSWORD: *password
    networks: [database]
    volumes: ["runs:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, psql, --host, 127.0.0.1, --username, resolve, --command, SELECT 1]
      interval: 5s
      start_period: 2m

networks:
  database: {internal: true}

# All have names, so that `down --volumes` also finds what an earlier start wrote.
volumes:
  runs:
  api-state:
  worker-state:
  no-repos:  # It stays empty, and stands in for RESOLVE_REPOS.
