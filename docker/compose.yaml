name: ventuno

# By default Docker keeps a container's log until the disk is full.
x-logging: &logging
  driver: json-file
  options:
    max-size: 100m
    max-file: '10'

x-ventuno: &ventuno
  image: ventuno:local
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  logging: *logging

x-server: &server
  <<: *ventuno
  pull_policy: never
  depends_on:
    migrate:
      condition: service_completed_successfully
  environment:
    DATABASE_URL: postgres://ventuno_server:${VENTUNO_SERVER_PASSWORD:?set it in docker/.env}@postgres:5432/ventuno
    VENTUNO_SECRET: ${VENTUNO_SECRET:?set it in docker/.env}
    VENTUNO_PREVIOUS_SECRET: ${VENTUNO_PREVIOUS_SECRET:-}
    VENTUNO_PUBLIC_URL: ${VENTUNO_PUBLIC_URL:-http://localhost:8080}
    # Other containers can read the metrics. The port is not published.
    VENTUNO_METRICS_HOST: 0.0.0.0
    VENTUNO_METRICS_PORT: '9464'
  restart: unless-stopped
  stop_grace_period: 30s
  # A download over HTTP/1.0 is saved here before it is sent.
  tmpfs: ['/tmp:size=1g,mode=1777']

services:
  migrate:
    <<: *ventuno
    build:
      context: ..
      dockerfile: docker/Dockerfile
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      DATABASE_URL: postgres://ventuno:${VENTUNO_OWNER_PASSWORD:?set it in docker/.env}@postgres:5432/ventuno
      VENTUNO_SECRET: ${VENTUNO_SECRET:?set it in docker/.env}
      VENTUNO_PREVIOUS_SECRET: ${VENTUNO_PREVIOUS_SECRET:-}
    command: [migrate, --grant, ventuno_server]
    healthcheck:
      disable: true

  postgres:
    image: postgres:15
    volumes:
      - database:/var/lib/postgresql/data
      - ./server-role.sql:/docker-entrypoint-initdb.d/server-role.sql:ro
    environment:
      POSTGRES_USER: ventuno
      POSTGRES_PASSWORD: ${VENTUNO_OWNER_PASSWORD:?set it in docker/.env}
      VENTUNO_SERVER_PASSWORD: ${VENTUNO_SERVER_PASSWORD:?set it in docker/.env}
    restart: unless-stopped
    healthcheck:
      # Over TCP, since the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ventuno]
      interval: 2s
      retries: 30
    logging: *logging
    shm_size: 256m

  proxy:
    image: nginx:1.30-alpine
    depends_on:
      server-1:
        condition: service_healthy
      server-2:
        condition: service_healthy
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
    ports:
      # Plain HTTP, so for this host alone: end TLS in front of it, or in nginx.conf.
      - '127.0.0.1:8080:8080'
    restart: unless-stopped
    logging: *logging

  server-1: *server

  server-2: *server

volumes:
  database:
