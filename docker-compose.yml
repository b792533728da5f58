# docs/operators/docker.md explains this file. It needs POSTGRES_PASSWORD in a file named .env.
# The profile `cluster` also needs the lines of ops/cluster.env there, and `tls` a certificate.

x-duelhall: &duelhall
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [default, data]
  # Settings come from these files alone. The shell's may be meant for another server.
  env_file: [ops/compose.env, .env]
  environment:
    DUELHALL_DB: postgresql://duelhall@db/duelhall
    # Not in the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    DUELHALL_NATS_PASSWORD: ${POSTGRES_PASSWORD}
    # These are for the service `tls`.
    DUELHALL_TLS_CERT: ""
    DUELHALL_TLS_KEY: ""

services:
  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: duelhall
      POSTGRES_DB: duelhall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    networks: [data]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # The image sets the password only in a new volume. So if it does not work, this sets it
      # through the local socket, which asks for none, and the next check passes.
      test:
        - CMD-SHELL
        - |
          PGPASSWORD="$$POSTGRES_PASSWORD" psql --host db --username duelhall --command '' && exit
          printf '%s\n' '\getenv new POSTGRES_PASSWORD' "ALTER ROLE duelhall PASSWORD :'new';" |
            psql --username duelhall
          exit 1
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
    command: [duelhall, house, --url, "http://${DUELHALL_BALANCER:-server:8765}"]
    depends_on:
      server: { condition: service_healthy }

  # It writes the runner's token to a file and ends, so that the runner needs no database.
  runner-token:
    <<: *duelhall
    restart: "no"
    command: [duelhall, db, runner-token, compose, /run/duelhall/runner.token]
    volumes: ["runner-token:/run/duelhall"]
    depends_on:
      server: { condition: service_healthy }

  # It runs uploaded code, so it gets neither .env nor the network of the database.
  runner:
    build: { context: ., target: runner }
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    command: [duelhall, runner, --name, compose, --url, "http://${DUELHALL_BALANCER:-server:8765}"]
    environment:
      DUELHALL_RUNNER_TOKEN_FILE: /run/duelhall/runner.token
      DUELHALL_LOG_FORMAT: json
    volumes: ["runner-token:/run/duelhall:ro", "builds:/home/duelhall"]
    # It finishes its matches for up to 30 seconds.
    stop_grace_period: 40s
    depends_on:
      runner-token: { condition: service_completed_successfully }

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
    networks: [data]
    cap_drop: [ALL]
    environment:
      TOKEN: ${POSTGRES_PASSWORD}
    # Not published, as hidden cards pass here. The token goes in a file, as anyone on the machine
    # can read a command line.
    command:
      - sh
      - -c
      - |
        escaped=$$(printf %s "$$TOKEN" | sed 's/[\\"]/\\&/g')
        printf 'port: 4222\nhttp: "127.0.0.1:8222"\nauthorization { token: "%s" }\n' "$$escaped" \
          > /tmp/nats.conf
        exec nats-server --config /tmp/nats.conf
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

  tls:
    image: haproxy:lts-alpine
    profiles: [tls]
    restart: unless-stopped
    # It reads the key as root, whoever owns that file, and then becomes the user haproxy.
    user: root
    cap_drop: [ALL]
    cap_add: [DAC_OVERRIDE, SETGID, SETUID]
    command: [haproxy, -f, /usr/local/etc/haproxy/haproxy-tls.cfg]
    environment:
      BACKEND: ${DUELHALL_BALANCER:-server:8765}
    depends_on:
      server: { condition: service_started }
    ports: ["${DUELHALL_TLS_PUBLISH:-443}:8443"]
    volumes:
      - ./ops/haproxy-tls.cfg:/usr/local/etc/haproxy/haproxy-tls.cfg:ro
      - type: bind
        source: ${DUELHALL_TLS_CERT:-./hall.pem}
        target: /run/tls/hall.pem
        read_only: true
      - type: bind
        source: ${DUELHALL_TLS_KEY:-./hall.key}
        target: /run/tls/hall.pem.key
        read_only: true
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, --no-check-certificate, "https://127.0.0.1:8443/healthz"]
      interval: 10s
      start_period: 60s

networks:
  default:
    # Fixed, so that ops/compose.env can trust the containers' addresses and no player's.
    ipam:
      config:
        - subnet: 172.16.87.0/24
          gateway: 172.16.87.1
          ip_range: 172.16.87.128/25
  # The database and NATS, which the runner and the proxies cannot reach.
  data:
    internal: true

volumes:
  builds:
  database:
  home:
  runner-token:
