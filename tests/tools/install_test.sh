#!/usr/bin/env bash
# Installs the build in $1, and packs it as a .deb. Each must run a study, and the first must serve a
# project that adds a predictor.
set -euo pipefail
build=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cmake --install "$build" --prefix installed >/dev/null
cpack --config "$build/CPackConfig.cmake" -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd >/dev/null
dpkg-deb --extract linkloop_*.deb unpacked
for library in libarchive libcsv libopenblas0-pthread libprotobuf libsimdjson libtbb; do
  dpkg-deb --field linkloop_*.deb Depends | grep -q "$library"
done
for prefix in installed unpacked/usr; do
  "$prefix/bin/linkloop" run "$prefix/share/linkloop/scenarios/weak-ties.txtpb" --replicates 1 \
    --out out --overwrite
  grep -q Chart out/report.html
done

if grep -rF "$build" installed/lib*/cmake; then exit 1; fi
cmake -S installed/share/linkloop/examples/predictor -B example -DCMAKE_PREFIX_PATH="$PWD/installed"
cmake --build example
example/reciprocity generate --events 2000 --out log.csv
example/reciprocity run --events log.csv --predictors reciprocity:prior=2 --out own |
  grep -E 'reciprocity:prior=2: [1-9][0-9,]* links added'
