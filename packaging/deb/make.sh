#!/usr/bin/env bash
# Makes the Debian package from build/. Usage: make.sh FOLDER
build=build
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

tree=$work/debian/shears
doc=$tree/usr/share/doc/shears
architecture=$(dpkg --print-architecture)
name=${DEBFULLNAME:-$(git -C "$root" config user.name || echo "The builder of this package")}
maintainer="$name <${DEBEMAIL:-$(git -C "$root" config user.email || echo unknown@example.invalid)}>"

DESTDIR=$tree cmake --install "$build" --prefix /usr --strip >/dev/null
# On Debian, zsh looks for the completions of packages here.
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"
gzip -9n "$tree"/usr/share/man/man1/*
install_manual "$doc"
compiled_in shears shears-cli shears-{layout,onnx,picture} shears_library | debian_notices "$doc" | write_notices "$doc"
cp "$doc/NOTICES.txt" "$doc/copyright"
printf 'shears (%s) unstable; urgency=medium\n\n  * Build version %s.\n\n -- %s  %s\n' \
    "$version" "$version" "$maintainer" "$(date -uR -d "@$SOURCE_DATE_EPOCH")" | gzip -9n >"$doc/changelog.gz"

mkdir "$tree/DEBIAN"
echo "Source: shears" >"$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O "$tree"/usr/bin/* "$tree"/usr/libexec/* | sed 's/^shlibs:Depends=//')
owners=$(linux_plugin_files "$(qtpaths6 --query QT_INSTALL_PLUGINS)" "${plugins[@]}" "${x11_plugins[@]}" |
    debian_owners)
for package in $owners; do
    [[ " $depends," == *" $package"[\ ,]* ]] || depends+=", $package"
done

control=$(<"$root/packaging/deb/control")
# shellcheck disable=SC2034
size=$(du -sk --apparent-size "$tree" | cut -f1)
for field in version architecture maintainer size depends; do
    control=${control//"\${$field}"/"${!field}"}
done
echo "$control" >"$tree/DEBIAN/control"
(cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum) >"$tree/DEBIAN/md5sums"
chmod -R u+w,go-w,a+rX "$tree"

file=$1/shears_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$tree" "$file" >/dev/null
du -h "$file"
