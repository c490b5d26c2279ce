#!/bin/bash
# Installs gqc from the archive of make dist, and from a git repository, and has each copy answer a query outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch" && rm -rf "$scratch"' EXIT
printf 'a,b\n6,7\n' >"$scratch/t.csv"

answers() { test "$(cd "$scratch" && "$1" run --device cpu --format csv "SELECT a * b AS n FROM 't.csv'")" = $'n\n42'; }

# With these flags, the two builds share their dependencies.
export CGO_ENABLED=0 GOFLAGS="${GOFLAGS:-} -trimpath"

name=gqc-$(go env GOOS)-$(go env GOARCH)
make -s dist
tar -C "$scratch" -xzf "dist/$name.tar.gz"
answers "$scratch/$name/gqc"

# The repository has the files as they are now. The dependencies come from the module cache, which stays as it is.
git init -q --bare --initial-branch main "$scratch/repository"
snapshot=(git --git-dir "$scratch/repository" --work-tree . -c user.name=gqc -c user.email=gqc@localhost -c commit.gpgsign=false)
"${snapshot[@]}" add --all
"${snapshot[@]}" commit -q -m snapshot
go mod download
proxy=file://$(go env GOMODCACHE)/cache/download
(
  cd "$scratch"
  export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$scratch/repository.insteadOf" GIT_CONFIG_VALUE_0=https://github.com/gqc-dev/gqc
  export GOPROXY=$proxy GOSUMDB=off GOMODCACHE=$scratch/modules GOBIN=$scratch/bin
  GOPRIVATE=github.com/gqc-dev/gqc go install github.com/gqc-dev/gqc/cmd/gqc@main 2>"$scratch/log" || { cat "$scratch/log" && exit 1; }
)
answers "$scratch/bin/gqc"
