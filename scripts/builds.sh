#!/bin/bash
# Builds the demo without cgo, and static, and runs both builds. install.sh does so for the command, which takes far longer.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

answers() { "$folder/demo" "$folder/data" | grep 'spent the most' >/dev/null; }

go run ./examples/demo/makedata "$folder/data"
export CGO_ENABLED=0
go build -ldflags=-s -o "$folder/demo" ./examples/demo
answers
go build -ldflags=-s -tags nogpu -o "$folder/demo" ./examples/demo
answers
if ldd "$folder/demo" &>/dev/null; then
  echo "The build with the tag nogpu is not static."
  exit 1
fi
