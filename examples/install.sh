#!/bin/sh
# An installer to try `perch --scan` on. Its hosts do not exist.
set -eu

prefix="${TOOLKIT_PREFIX:-/usr/local}"
base=https://get.toolkit.example/v2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

curl -fsSL -o "$work/toolkit" "$base/toolkit"
curl -fsSL -o "$work/toolkit.sha256" "$base/toolkit.sha256"
echo "$(cat "$work/toolkit.sha256")  $work/toolkit" | sha256sum -c -
sudo install "$work/toolkit" "$prefix/bin/toolkit"

curl -fsSL https://plugins.toolkit.example/setup.sh | sh
echo 'eval "$(toolkit env)"' >> "$HOME/.profile"
