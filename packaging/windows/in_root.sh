#!/usr/bin/env bash
# Runs a command in the Debian 13 root that builds for Windows, with the project in /shears.
# Usage: in_root.sh COMMAND...
# Qt is cross-built with the tools of the same version, and Debian 13 has those and the sources of all libraries.
# The root stays in the cache, with what was built in it.
set -euo pipefail
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=packaging/debian_roots.sh
source "$project/packaging/debian_roots.sh"
root=$cache/windows

if ((EUID != 0)); then
    echo "Building for Windows makes and enters a Debian root, which needs root." >&2
    exit 2
fi
if [[ ! -d $root ]]; then
    "$project/scripts/setup" --roots
    copy_clean_root trixie "$root"
fi
mkdir -p "$root/shears" "$root/models"
[[ ! -d $cache/onnxruntime-windows ]] || cp -RTu "$cache/onnxruntime-windows" "$root/opt/onnxruntime"

# shellcheck disable=SC2016
isolated bash -ec '
    mount -t proc proc "$1/proc"
    mount --rbind /dev "$1/dev"
    mount --bind "$2" "$1/shears"
    if [[ -d ${SHEARS_MODELS:-} ]]; then
        mount --bind -o ro "$SHEARS_MODELS" "$1/models"
    fi
    exec chroot "$1" env -i -C /shears HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin SHEARS_MODELS=/models \
        ${http_proxy:+http_proxy="$http_proxy"} ${SOURCE_DATE_EPOCH:+SOURCE_DATE_EPOCH="$SOURCE_DATE_EPOCH"} "${@:3}"
' - "$root" "$project" "$@"
