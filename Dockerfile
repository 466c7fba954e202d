# The game and llama.cpp's server in one image. Nothing is compiled: the game talks to the server.
FROM mambaorg/micromamba:2.3.2
RUN micromamba install --yes --name base --channel conda-forge python=3.12 uv "llama.cpp=9222=cpu*" \
    && micromamba clean --all --yes
USER root
RUN install -d -o "$MAMBA_USER" /app /data
USER $MAMBA_USER
WORKDIR /app
COPY --chown=$MAMBA_USER . .
ENV PATH=/app/.venv/bin:/opt/conda/bin:$PATH \
    HF_HOME=/data/hub TELLWRIGHT_CACHE_DIR=/data/cache TELLWRIGHT_DATA_DIR=/data/runs
RUN uv sync --no-dev --no-editable --no-cache --no-install-package llama-cpp-python
CMD ["tellwright", "play"]
