# Two Boardroom processes behind nginx, on PostgreSQL and Redis. See docs/operations.md.
name: boardroom

services:
  app:
    build: ..
    init: true
    restart: unless-stopped
    deploy:
      replicas: 2
    # Running exchanges get 60 seconds to finish.
    stop_grace_period: 70s
    env_file: .env
    environment:
      BOARDROOM_URL: ${BOARDROOM_URL:?Set it in deploy/.env}
      DATABASE_URL: postgresql://boardroom:${POSTGRES_PASSWORD:?Set it in deploy/.env}@postgres/boardroom
      REDIS_URL: redis://redis:6379
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  proxy:
    image: nginx:stable-alpine
    restart: unless-stopped
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/boardroom/tls:ro
    depends_on:
      app:
        condition: service_healthy
        # nginx looks the processes' addresses up only when it starts.
        restart: true

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: boardroom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "boardroom"]
      interval: 3s
      retries: 20
    volumes:
      - postgres:/var/lib/postgresql/data

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # It only passes words along, and holds nothing worth keeping.
    command: ["redis-server", "--save", ""]

volumes:
  data:
  postgres:
