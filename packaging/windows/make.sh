#!/usr/bin/env bash
# Makes the zip and the installer from build-windows/. It runs in the root of in_root.sh. Usage: make.sh FOLDER
build='build-windows'
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

name=shears-$version-windows-x86_64
tree=$work/$name
doc=$tree/doc
prefix=/opt/windows
tools=x86_64-w64-mingw32
runtime=$(dirname "$($tools-g++-posix -print-libgcc-file-name)")
output=$(realpath -m "$1")
mkdir -p "$output"

cmake --install "$build" --prefix "$work/installed" --component programs >/dev/null
mv "$work/installed/bin" "$tree"
mv "$work/installed/share/doc/shears" "$doc"
for plugin in "${plugins[@]}" platforms/qwindows; do
    install -D "$prefix/plugins/$plugin.dll" "$tree/$plugin.dll"
done
install -D -m 644 -t "$tree/fonts" "${inter[@]}"

# Whatever these ask for and the build has is copied beside them. The rest is a part of Windows.
waiting=("$tree"/*.exe "$tree"/*/*.dll)
borrowed=()
while ((${#waiting[@]} > 0)); do
    file=${waiting[-1]}
    unset 'waiting[-1]'
    $tools-strip "$file"
    for library in $($tools-objdump -p "$file" | sed -n 's/.*DLL Name: //p'); do
        for folder in "$prefix/bin" "$runtime" "/usr/$tools/lib"; do
            if [[ -f $folder/$library && ! -f $tree/$library ]]; then
                cp "$folder/$library" "$tree"
                waiting+=("$tree/$library")
                borrowed+=("$folder/$library")
            fi
        done
    done
done

install_manual "$doc"
{
    for file in "$prefix"/licences/*.txt; do
        cp "$file" "$doc/licences"
        source=$(basename "$file" .txt)
        echo "$source $(<"$prefix/built/$source") Debian"
    done
    # The libraries that have only headers were copied from /usr/include.
    {
        compiled_in shears shears-cli shears-{layout,onnx,picture}
        printf '%s\n' "${borrowed[@]}" "${inter[@]}"
    } | sed -E "s,^$prefix/include/(CLI|eigen3|nlohmann|tl)/,/usr/include/\1/," | grep -v "^$prefix/" |
        debian_notices "$doc"
} | write_notices "$doc"
cp -RL /usr/share/common-licenses "$doc/licences/common"
find "$tree" -exec touch --date "@$SOURCE_DATE_EPOCH" {} +

(cd "$work" && find "$name" | sort | zip -qX@ "$name.zip")
# The uninstaller names every file, so that it leaves alone whatever else is in the folder.
# shellcheck disable=SC2016,SC1003
(cd "$tree" && find . -mindepth 1 -depth -type d -printf 'RMDir "$INSTDIR/%P"\n' -o -printf 'Delete "$INSTDIR/%P"\n') |
    tr / '\\' >"$work/removals.nsh"
makensis -V2 -WX -INPUTCHARSET UTF8 -DVERSION="$version" -DWORK="$work" -DNAME="$name" -DICON="$build/app/shears.ico" \
    "$root/packaging/windows/installer.nsi"
mv "$work/$name.zip" "$work/$name-setup.exe" "$output"
du -h "$output/$name"*
