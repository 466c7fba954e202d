# Qdrant, llama.cpp's server and the game. docs/servers.md says how to use it.
name: tellwright

services:
  qdrant:
    image: qdrant/qdrant:v1.15.5
    ports: ["127.0.0.1:6333:6333"]
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["index:/qdrant/storage"]

  model:
    build: .
    command:
      - sh
      - -c
      - file=$$(tellwright model) && exec llama-server -m "$$file" --host 0.0.0.0 --port 8080 -np 4 -c 4096
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8080/health').raise_for_status()"]
      interval: 5s
      start_period: 30m  # The first start downloads the model.

  game:
    build: .
    stdin_open: true
    tty: true
    environment:
      TELLWRIGHT_MODEL: http://model:8080
      TELLWRIGHT_QDRANT: http://qdrant:6333
    volumes: ["data:/data"]
    depends_on:
      qdrant: { condition: service_started }
      model: { condition: service_healthy }

volumes:
  index:
  data:
