#!/usr/bin/env bash
# Makes the self-contained archive from build/. Usage: make.sh FOLDER
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

name=shears-$version-linux-$(uname -m)
tree=$work/$name
own=$root/packaging/archive
doc=$tree/share/doc/shears
plugins+=(platforminputcontexts/libfcitx5platforminputcontextplugin.so)
fonts=(
    /usr/share/fonts/opentype/inter/Inter-{Regular,Medium,SemiBold,Bold}.otf
    /usr/share/fonts/truetype/wqy/wqy-microhei.ttc
)
compose_table=/usr/share/X11/locale/en_US.UTF-8/Compose

# The files of all libraries that these load, directly or not, but for the C library's, which must be the system's.
libraries_of() {
    env -u LD_LIBRARY_PATH ldd "$@" |
        awk '$3 == "not" { print "Missing: " $1 > "/dev/stderr"; exit 1 } $2 == "=>" { print $3 }' | sort -u |
        grep -vFf <(dpkg-query --listfiles libc6 | grep -oE '/[^/]+\.so\.[0-9]+$')
}

cmake --install "$build" --prefix "$tree" --component programs --strip >/dev/null
mv "$tree/bin/shears" "$tree/libexec"
programs=("$tree/bin/shears-cli" "$tree"/libexec/shears*)
found=$(libraries_of "${programs[@]}" "$tree/libexec/libonnxruntime.so" "${plugins[@]/#/$plugin_folder/}")
mapfile -t libraries <<<"$found"

install -D -m 644 -t "$tree/lib" "${libraries[@]}"
for plugin in "${plugins[@]}"; do
    install -D -m 644 "$plugin_folder/$plugin" "$tree/plugins/$plugin"
done
install -D -m 644 -t "$tree/share/shears/fonts" "${fonts[@]}"
install -m 644 "$own/fonts.conf" "$compose_table" "$tree/share/shears"
install -m 644 "$own/qt.conf" "$tree/libexec"
install -m 755 "$own/shears.sh" "$tree/bin/shears"
install -m 755 "$own/add-to-desktop.sh" "$tree/add-to-desktop"

# Unlike a RUNPATH, an RPATH also serves the libraries and the plugins, so those stay unchanged. It also comes before
# LD_LIBRARY_PATH, which often leads to the libraries of Paddle or of conda.
for program in "${programs[@]}"; do
    patchelf --remove-rpath "$program"
    patchelf --force-rpath --set-rpath "\$ORIGIN/../lib" "$program"
done

install_manual "$doc"
found=$(owners_of "${libraries[@]}" "${plugins[@]/#/$plugin_folder/}" "${fonts[@]}" "$compose_table")
mapfile -t bundled <<<"$found"
write_notices "$doc" "${bundled[@]}"
cp -RL /usr/share/common-licenses "$doc/licences/common"
chmod -R u+w,go-w,a+rX "$tree"

file=$1/$name.tar.xz
tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" -c "$name" |
    xz -T0 -2 >"$work/archive"
mv "$work/archive" "$file"
du -h "$file"
