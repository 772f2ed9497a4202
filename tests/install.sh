#!/usr/bin/env bash
# Installs pycheck as a stranger would, from a wheel and from git, and uses it outside the checkout.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"${PYTHON:-python3}" -m venv env
PATH="$scratch/env/bin:$PATH"

use() {
  pycheck init "$1"
  pycheck verify "$1/certificates" pycheck:npg/family.cert
  pycheck report "$1/certificates" -o "$1/report.html"
  grep -q '<math' "$1/report.html"
  echo 'claim e_is_small: exp(1) < 2.72' > "$1/small.cert"
  pycheck lean "$1/small.cert"
  grep -q 'theorem.*e_is_small' "$1/small.lean"
}

pip wheel --quiet --no-deps --wheel-dir wheels "$checkout"
pip install --quiet --constraint "$checkout/requirements.lock" wheels/pycheck-*.whl
use from-wheel

pip uninstall --quiet --yes pycheck
pip install --quiet "git+file://$checkout"
use from-git
