# docs/operations.md explains this file. It needs POSTGRES_PASSWORD, best in a file named .env.
# The profile `cluster` also needs the lines of ops/cluster.env there.

x-duelhall: &duelhall
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DUELHALL_DB: postgresql://duelhall@db/duelhall
    # Not in the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    DUELHALL_LOG_FORMAT: json
    DUELHALL_NATS: ${DUELHALL_NATS:-}
    DUELHALL_TRUSTED_PROXIES: ${DUELHALL_TRUSTED_PROXIES:-}

services:
  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: duelhall
      POSTGRES_DB: duelhall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, as the image's first start briefly runs a server on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, duelhall]
      interval: 5s
      retries: 12

  server:
    <<: *duelhall
    command: [duelhall, serve]
    ports: ["${DUELHALL_PUBLISH:-127.0.0.1:8765}:8765"]
    volumes: ["home:/home/duelhall"]
    depends_on:
      db: { condition: service_healthy }
    healthcheck: &serves
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8765/healthz")
      interval: 10s
      start_period: 60s

  house:
    <<: *duelhall
    command: [duelhall, house, --url, "${DUELHALL_URL:-http://server:8765}"]
    depends_on:
      server: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import json, urllib.request as web;
          assert json.load(web.urlopen("http://server:8765/api/v1/lobby"))["house"]
      interval: 30s
      start_period: 60s

  second:
    <<: *duelhall
    profiles: [cluster]
    command: [duelhall, serve]
    depends_on:
      db: { condition: service_healthy }
      nats: { condition: service_healthy }
    healthcheck: *serves

  nats:
    image: nats:2-alpine
    profiles: [cluster]
    restart: unless-stopped
    user: "10001"
    cap_drop: [ALL]
    # Not published: all that passes here is in the clear, hidden cards included.
    command: [nats-server, --port, "4222", --http_port, "8222"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s

  proxy:
    image: haproxy:lts-alpine
    profiles: [cluster]
    restart: unless-stopped
    cap_drop: [ALL]
    command: [haproxy, -f, /usr/local/etc/haproxy/haproxy.cfg]
    ports: ["${DUELHALL_PROXY_PUBLISH:-127.0.0.1:8080}:8080"]
    volumes: ["./ops/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s
      start_period: 60s

volumes:
  database:
  home:
