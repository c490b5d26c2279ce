#!/bin/bash
# Builds gqc without cgo, and static, and runs both builds.
set -euo pipefail
cd "$(dirname "$0")/.."
binary=$(mktemp)
trap 'rm -f "$binary"' EXIT

answers() { test "$("$binary" run --device cpu --format csv 'SELECT 6 * 7 AS n')" = $'n\n42'; }

export CGO_ENABLED=0
go build -o "$binary" ./cmd/gqc
answers
go build -tags nogpu -o "$binary" ./cmd/gqc
answers
if ldd "$binary" &>/dev/null; then
  echo "The build with the tag nogpu is not static."
  exit 1
fi
