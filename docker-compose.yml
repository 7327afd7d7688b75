# Reads POSTGRES_PASSWORD, DELPHINET_SECRET_KEY and DELPHINET_URL from .env: see docs/operating.md.
name: delphinet

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://delphinet:${POSTGRES_PASSWORD:?put it in .env}@postgres/delphinet
    REDIS_URL: redis://redis/0
    DELPHINET_SECRET_KEY: ${DELPHINET_SECRET_KEY:?put it in .env}
    DELPHINET_URL: ${DELPHINET_URL:?put it in .env}
    DELPHINET_TIME_ZONE: ${DELPHINET_TIME_ZONE:-UTC}
    DELPHINET_SMTP_HOST: ${DELPHINET_SMTP_HOST:-}
    DELPHINET_SMTP_PORT: ${DELPHINET_SMTP_PORT:-}
    DELPHINET_SMTP_SECURITY: ${DELPHINET_SMTP_SECURITY:-}
    DELPHINET_SMTP_USER: ${DELPHINET_SMTP_USER:-}
    DELPHINET_SMTP_PASSWORD: ${DELPHINET_SMTP_PASSWORD:-}
    DELPHINET_MAIL_FROM: ${DELPHINET_MAIL_FROM:-}
    # Docker passes on the host's outbound proxy, which cannot reach the health checks.
    no_proxy: &direct 127.0.0.1,localhost,web
    NO_PROXY: *direct
  # Uploads wait here for a worker, and the tick leaves its mark here.
  volumes:
    - data:/data
  # The web service migrates the database before it answers.
  depends_on:
    web: { condition: service_healthy }

x-worker-health: &worker-health
  test: celery -A elicitation.config.celery inspect ping --destination celery@$$(hostname) --timeout 10
  interval: 60s
  timeout: 30s
  start_period: 60s

services:
  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DELPHINET_URL: ${DELPHINET_URL:?put it in .env}
    ports:
      - 80:80
      - 443:443
    networks:
      default:
        ipv4_address: &proxy 172.29.71.2
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    depends_on:
      web: { condition: service_healthy }
    healthcheck:
      test: nc -z 127.0.0.1 80
      interval: 30s

  web:
    <<: *app
    command: [delphinet, serve, --host, 0.0.0.0, --proxy, *proxy]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    # The workers wait for this check, so it cannot wait for them.
    healthcheck:
      test: python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/?only=database')"
      interval: 10s
      timeout: 5s
      start_period: 120s

  # A worker for each queue, so that quick jobs never wait behind heavy ones.
  worker:
    <<: *app
    command: celery -A elicitation.config.celery worker --queues quick --concurrency 2
    healthcheck: *worker-health

  worker-heavy:
    <<: *app
    command: celery -A elicitation.config.celery worker --queues heavy --concurrency 1 --include pgmpy.models
    healthcheck: *worker-health

  beat:
    <<: *app
    command: celery -A elicitation.config.celery beat --schedule /tmp/beat-schedule
    healthcheck:
      test: >-
        python -c "import urllib.request as r;
        r.urlopen(r.Request('http://web:8000/health/', headers={'Host': 'localhost'}))"
      interval: 30s
      timeout: 10s
      start_period: 120s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: delphinet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username delphinet
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: redis-cli ping
      interval: 5s

networks:
  default:
    ipam:
      config:
        # Caddy's address is outside ip_range, so no other container can be given it.
        - subnet: 172.29.71.0/24
          ip_range: 172.29.71.128/25

volumes:
  caddy:
  data:
  postgres:
  redis:
