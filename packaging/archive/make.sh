#!/usr/bin/env bash
# Makes the self-contained archive from build-conda/, whose libraries need only glibc 2.28. Usage: make.sh FOLDER
build='build-conda'
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"
# shellcheck source=scripts/libraries.sh
source "$root/scripts/libraries.sh"
use_conda_environment

name=shears-$version-linux-$(uname -m)
tree=$work/$name
own=$root/packaging/archive
doc=$tree/share/doc/shears
mapfile -t plugins < <(
    linux_plugin_files "$CONDA_PREFIX/lib/qt6/plugins" "${plugins[@]}" "${x11_plugins[@]}" \
        platforms/qwayland wayland-shell-integration/xdg-shell wayland-decoration-client/bradient
)
fonts=("${inter[@]}" /usr/share/fonts/truetype/wqy/wqy-microhei.ttc)
compose_table=$CONDA_PREFIX/share/X11/locale/en_US.UTF-8/Compose

# The files of all libraries that these load, directly or not, but for the C library's, which must be the system's.
libraries_of() {
    LD_LIBRARY_PATH=$CONDA_PREFIX/lib ldd "$@" |
        awk '$3 == "not" { print "Missing: " $1 > "/dev/stderr"; exit 1 } $2 == "=>" { print $3 }' |
        grep -vE '/(ld-linux.*|lib(c|m|dl|pthread|resolv|rt|util))\.so\.[0-9]+$' | xargs -d '\n' realpath -s | sort -u
}

cmake --install "$build" --prefix "$tree" --component programs --strip >/dev/null
found=$(libraries_of "$build"/bin/shears{,-cli} "$build"/libexec/* "${plugins[@]}")
mapfile -t libraries <<<"$found"
install -D -m 644 -t "$tree/lib" "${libraries[@]}"
strip --strip-debug "$tree"/lib/lib{stdc++,gcc_s,gomp}.so.*
# The plugins look for the libraries three folders up.
for plugin in "${plugins[@]}"; do
    install -D -m 644 "$plugin" "$tree/${plugin#"$CONDA_PREFIX"/}"
done
install -D -m 644 -t "$tree/share/shears/fonts" "${fonts[@]}"
install -m 644 "$own/fonts.conf" "$compose_table" "$tree/share/shears"
install -m 644 "$own/qt.conf" "$tree/libexec"
install -m 755 "$own/add-to-desktop.sh" "$tree/add-to-desktop"
for program in shears shears-cli; do
    mv "$tree/bin/$program" "$tree/libexec"
    install -m 755 "$own/launcher.sh" "$tree/bin/$program"
done

# Unlike a RUNPATH, an RPATH comes before LD_LIBRARY_PATH, which often leads to the libraries of Paddle or of conda.
for program in "$tree"/libexec/shears*; do
    patchelf --remove-rpath "$program"
    patchelf --force-rpath --set-rpath "\$ORIGIN/../lib" "$program"
done

newest=$(objdump -p "$tree"/libexec/{shears*,*.so} "$tree"/lib/*.so* "$tree"/lib/qt6/plugins/*/* |
    grep -o 'GLIBC_2\.[0-9]*' | sort -V | tail -n 1)
if ((${newest#*.} > 28)); then
    echo "Something in the archive needs $newest, but it is to run with glibc 2.28." >&2
    exit 1
fi

install_manual "$doc"
{
    printf '%s\n' "${fonts[@]}" | debian_notices "$doc"
    {
        compiled_in shears shears-cli shears-{layout,onnx,picture}
        printf '%s\n' "${libraries[@]}" "${plugins[@]}" "$compose_table"
    } | python3 "$own/conda_notices.py" "$CONDA_PREFIX" "$doc/licences"
} | write_notices "$doc"
cp -RL /usr/share/common-licenses "$doc/licences/common"
chmod -R u+w,go-w,a+rX "$tree"

file=$1/$name.tar.xz
tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" -c "$name" |
    xz -T0 -2 >"$work/archive"
mv "$work/archive" "$file"
du -h "$file"
