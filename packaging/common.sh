# shellcheck shell=bash disable=SC2034
# What the makers of both packages need. They source it.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C.UTF-8

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
version=$("$build/bin/shears-cli" --version | cut -d' ' -f2)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if [[ ! -e $build/libexec/libonnxruntime.so ]]; then
    echo "The packages hold ONNX Runtime, which the build has not found; run scripts/install-onnxruntime." >&2
    exit 2
fi

# Qt loads these as it runs, so no linker knows of them.
plugin_folder=$(qtpaths6 --query QT_INSTALL_PLUGINS)
plugins=(
    platforms/libqxcb.so
    platforms/libqoffscreen.so
    platforminputcontexts/libcomposeplatforminputcontextplugin.so
    platforminputcontexts/libibusplatforminputcontextplugin.so
    iconengines/libqsvgicon.so
    imageformats/libqsvg.so
    imageformats/libqjpeg.so
    imageformats/libqgif.so
)

# The Debian packages that own the given files. Fails if one has no owner, since its licence would go unnoticed.
owners_of() {
    local found files line
    local -A owner
    found=$(realpath -e "$@")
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

# The packages of which something is inside the programs: the owners of every header that the compiler read for them,
# of every static library that they link, and of Qt's translation.
compiled_in() {
    local inputs objects files
    inputs=$(ninja -C "$build" -t inputs shears shears-cli shears-layout shears-onnx shears_library)
    mapfile -t objects < <(grep '\.o$' <<<"$inputs")
    mapfile -t files < <(
        { ninja -C "$build" -t deps "${objects[@]}" && grep '\.a$' <<<"$inputs"; } |
            awk -v own="$root/" '$1 ~ "^/" && index($0, own) == 0 && !seen[$1]++ { print $1 }'
    )
    ((${#files[@]} > 0))
    owners_of "${files[@]}" "$(qtpaths6 --query QT_INSTALL_TRANSLATIONS)/qtbase_zh_CN.qm"
}

# write_notices FOLDER [PACKAGE...] puts the notices of those packages, and of all that is compiled in, in FOLDER.
write_notices() {
    local folder=$1 packages package source release
    packages=$({ compiled_in && printf '%s\n' "${@:2}"; } | grep . | sort -u)
    mkdir -p "$folder/licences"
    {
        cat "$root/packaging/notices.txt"
        printf '%-30s %-26s %s\n' Package Source Version
        for package in $packages; do
            read -r source release < <(dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package")
            printf '%-30s %-26s %s\n' "$package" "$source" "$release"
            install -m 644 "/usr/share/doc/$package/copyright" "$folder/licences/$source.txt"
        done
    } >"$folder/NOTICES.txt"
}

install_manual() {
    mkdir -p "$1/docs"
    cp "$root"/README*.md "$1"
    cp -R "$root/docs/." "$1/docs"
    find "$root" -maxdepth 1 \( -name 'LICEN[CS]E*' -o -name 'COPYING*' \) -exec cp {} "$1" \;
}
