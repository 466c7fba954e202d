#!/usr/bin/env bash
# Installs the committed tree outside the checkout, from a wheel and from a git URL, and plays a turn of each.
set -euo pipefail
repo="$(cd "$(dirname "$0")/.." && pwd)"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
export TELLWRIGHT_DATA_DIR="$work/data"

git clone --quiet "$repo" "$work/source"
uv build --quiet --wheel --out-dir "$work/dist" "$work/source"
uv venv --quiet --python "$repo/.venv/bin/python" "$work/venv"
# Compiling llama.cpp again would take minutes. Installing from the repository has uv accept this build of it.
cp -r "$repo"/.venv/lib/python*/site-packages/llama_cpp* "$work"/venv/lib/python*/site-packages/
for source in "$work"/dist/*.whl "git+file://$work/source"; do
    (cd "$repo" && uv pip install --quiet --python "$work/venv" --reinstall-package tellwright "$source")
    (cd "$work" && printf 'look\nlook\n1\n' | venv/bin/tellwright play --json --seed 1 >played)
    grep -q '"source":"model"' "$work/played"
    echo "Played from $source"
done
