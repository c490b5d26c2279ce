#!/bin/bash
# generated.sh BENCH OUTPUT [FLAGS]: builds the benchmark's queries as a user would, in a module of
# their own with go generate. The flags are those of "bench package".
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
module=$(mktemp -d)
trap 'rm -rf "$module"' EXIT

"$1" package "$module" "${@:3}"
cp "$root"/go.{mod,sum} "$module"
cd "$module"
go mod edit -module generated -require github.com/gqc-dev/gqc@v0.0.0 -replace "github.com/gqc-dev/gqc=$root" -tool github.com/gqc-dev/gqc/cmd/gqc
go generate
go build -o "$2"
