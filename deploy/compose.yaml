# Settings go in .env beside this file, which needs at least POSTGRES_PASSWORD.
services:
  gamenight:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    restart: unless-stopped
    env_file: .env
    environment:
      GAMENIGHT_STORE: postgresql://gamenight@postgres/gamenight
      PGPASSWORD: ${POSTGRES_PASSWORD:?put one in deploy/.env}
    ports:
      - ${LISTEN:-127.0.0.1}:8001:8001
      - ${LISTEN:-127.0.0.1}:10622:10622
      - ${LISTEN:-127.0.0.1}:10670:10670
    volumes:
      - keys:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: gamenight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put one in deploy/.env}
    volumes:
      - store:/var/lib/postgresql/data
    healthcheck:
      # Check over TCP: PostgreSQL answers on its Unix socket before it has finished initialising.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gamenight]
      interval: 2s
      retries: 30

volumes:
  keys:
  store:
