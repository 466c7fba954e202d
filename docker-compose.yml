# Qdrant, llama.cpp's server and the game. docs/servers.md says how to use it.
name: tellwright

services:
  qdrant:
    image: qdrant/qdrant:v1.15.5
    ports: ["127.0.0.1:6333:6333"]
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["index:/qdrant/storage"]

  # Fetches and converts the default model, once.
  fetch:
    build: .
    entrypoint: [python, -c]
    command:
      - |
        from pathlib import Path
        from tellwright.inference.files import DEFAULT_MODEL, gguf_file
        link = Path("/data/model.gguf")
        link.unlink(missing_ok=True)
        link.symlink_to(gguf_file(DEFAULT_MODEL, print))
    volumes: ["data:/data"]

  model:
    image: ghcr.io/ggml-org/llama.cpp:server-b6795
    command: [--model, /data/model.gguf, --host, 0.0.0.0, --port, "8080", --parallel, "4", --ctx-size, "4096"]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data:ro"]
    depends_on:
      fetch: { condition: service_completed_successfully }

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
