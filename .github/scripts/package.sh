#!/usr/bin/env bash
# Packs a built binary and the licence as dist/crdsmith-TARGET.tar.gz. Usage: package.sh BINARY TARGET
set -euo pipefail

binary=$1
target=$2
repository=$(dirname "$0")/../..
stage=dist/$target

mkdir -p "$stage"
cp "$binary" "$repository/LICENSE" "$stage"
tar -czf "dist/crdsmith-$target.tar.gz" -C "$stage" "$(basename "$binary")" LICENSE
rm -r "$stage"
