# docs/operations.md explains this file. It needs POSTGRES_PASSWORD, best in a file named .env.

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
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8765/healthz")
      interval: 10s
      start_period: 60s

  house:
    <<: *duelhall
    command: [duelhall, house, --url, "http://server:8765"]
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

volumes:
  database:
  home:
