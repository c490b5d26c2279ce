#!/bin/bash
# Checks that gqc builds for each supported platform, and runs the builds that can run here.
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

# Optimising would only take longer.
for platform in linux/arm64 darwin/arm64 windows/amd64; do
  GOOS=${platform%/*} GOARCH=${platform#*/} go build -gcflags='all=-N -l -dwarf=false' -o "$binary" ./cmd/gqc
  echo "$platform builds"
done
