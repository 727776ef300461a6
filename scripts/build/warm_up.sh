#!/bin/sh
# Only analysed, never run. It has the constructs of a usual installer, so that the build can store their compiled code.
set -eu
prefix="${PREFIX:-$HOME/.local}"
say() { printf '%s\n' "$*" >&2; }
die() { say "error: $1"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
fetch() {
  local url="$1"
  if has curl; then curl -fsSL -o "$2" "$url"; else wget -q -O "$2" "$url" || die "no download"; fi
}
while [ "$#" -gt 0 ]; do
  case "$1" in
    --prefix=*) prefix="${1#*=}" ;;
    -h | --help) cat <<EOF
usage: $0 [--prefix=DIR]
EOF
      exit 0 ;;
  esac
  shift
done
system="$(uname -s | tr '[:upper:]' '[:lower:]')"
[ -n "$system" ] && [ "$(id -u)" -ne 0 ] && sudo=sudo || sudo=
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
version=$(curl -s https://example.com/latest | grep tag | sed 's/^v//' | cut -d. -f1)
for part in tgz sha256; do fetch "https://example.com/$version/$system.$part" "$work/tool.$part"; done
(cd "$work" && sha256sum -c tool.sha256 && tar -xzf tool.tgz)
[ -d "$prefix/bin" ] || mkdir -p "$prefix/bin"
$sudo mv "$work/tool" "$prefix/bin/tool"
chmod +x "$prefix/bin/tool"
echo "export PATH=$prefix/bin:\$PATH" >>"$HOME/.profile"
say "installed $((1 + 1)) files"
