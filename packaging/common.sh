# shellcheck shell=bash disable=SC2034
# What the makers of all packages need. They source it, and name their build in `build`.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C.UTF-8

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/${build:?}
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if grep -q '^SHEARS_ONNXRUNTIME:.*NOTFOUND' "$build/CMakeCache.txt"; then
    echo "The packages hold ONNX Runtime, which the build has not found; run scripts/install-onnxruntime." >&2
    exit 2
fi

# Qt loads these as it runs, so no linker knows of them.
plugins=(platforms/qoffscreen iconengines/qsvgicon imageformats/q{gif,jpeg,svg,tiff,webp})
x11_plugins=(platforms/qxcb platforminputcontexts/{compose,ibus}platforminputcontextplugin)

inter=(/usr/share/fonts/opentype/inter/Inter-{Regular,Medium,SemiBold,Bold}.otf)

# linux_plugin_files FOLDER PLUGIN...
linux_plugin_files() {
    local plugin
    for plugin in "${@:2}"; do
        echo "$1/${plugin/\///lib}.so"
    done
}

# The files of which something is inside the given targets: every header that the compiler read for them, every static
# library that they link, and Qt's translation.
compiled_in() {
    local inputs objects
    inputs=$(ninja -C "$build" -t inputs "$@")
    mapfile -t objects < <(grep -E '\.(o|obj|gch)$' <<<"$inputs")
    { ninja -C "$build" -t deps "${objects[@]}" && grep -E '\.a$' <<<"$inputs"; } |
        awk -v own="$root/" '$1 ~ "^/" && index($0, own) == 0 && !seen[$1]++ { print $1 }'
    echo "$(sed -n 's/^SHEARS_QT_TRANSLATIONS:PATH=//p' "$build/CMakeCache.txt")/qtbase_zh_CN.qm"
}

# The Debian packages that own the files named on the standard input. Fails if one has no owner, since its licence
# would go unnoticed.
debian_owners() {
    local found files line
    local -A owner
    found=$(xargs -d '\n' realpath -e)
    mapfile -t files <<<"$found"
    # Some files are still recorded under /lib, which is now a link to /usr/lib.
    while read -r line; do
        found=${line#*: }
        owner[${found#/usr}]=${line%%[:,]*}
    done < <(dpkg-query --search "${files[@]}" "${files[@]#/usr}" 2>/dev/null)
    for found in "${files[@]#/usr}"; do
        echo "${owner[$found]:?belongs to no Debian package}"
    done | sort -u
}

# debian_notices FOLDER copies the licences of the files named on the standard input, and prints a row for each source.
debian_notices() {
    local package source release
    mkdir -p "$1/licences"
    debian_owners | while read -r package; do
        read -r source release < <(dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package")
        echo "$source $release Debian"
        install -m 644 "/usr/share/doc/$package/copyright" "$1/licences/$source.txt"
    done
}

# write_notices FOLDER makes the list out of the rows on the standard input.
write_notices() {
    {
        cat "$root/packaging/notices.txt"
        { echo Name Version From && sort -u; } | awk '{ printf "%-34s %-34s %s\n", $1, $2, $3 }'
    } >"$1/NOTICES.txt"
}

install_manual() {
    mkdir -p "$1/docs"
    cp "$root"/README*.md "$root/CHANGELOG.md" "$1"
    cp -R "$root/docs/." "$1/docs"
    cp -R "$root/resources/example" "$1/detector"
    find "$root" -maxdepth 1 \( -name 'LICEN[CS]E*' -o -name 'COPYING*' \) -exec cp {} "$1" \;
}
