#!/usr/bin/env bash
# The archive, for a user without root, where no Qt, no X library and no font is installed.
# shellcheck source=packaging/trials/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

archive=$(bring 'shears-*-linux-*.tar.xz')
home='/home/tester/我的 程序'
test -z "$(inside dpkg-query --show | grep -E '^(libqt|libx11|libxcb|fontconfig|fonts-|libgvc)')"
inside mkdir "$home"
xz -dc "$clean$archive" | inside tar -x -C "$home" --strip-components=1
add_model

try_command_line "$home/bin/shears-cli"
try_offscreen "$home/bin/shears"
start_display
# As in a conda environment, with a setting that is left over from a Wayland desktop.
try_window QT_PLUGIN_PATH=/nowhere QT_QPA_PLATFORM=wayland "$home/bin/shears"
diff <(grep -v '^shears.timing' "$results/$trial-window.log") /dev/null
c_library='/(ld-linux.*|ld|lib(c|m|dl|pthread|resolv|rt))(-2\.[0-9]+)?\.so'
diff <(grep -F .so "$results/$trial-loaded.log" | grep -vF "$home/" | grep -vE "$c_library") /dev/null
passed "it loads no library of the system's but the C library, and warns of nothing"

# D-Bus aborts a program that lets it when there is no such file.
test ! -e "$clean/etc/machine-id"
for method in compose ibus fcitx; do
    log=$results/$trial-$method.log
    glance "$log" DISPLAY="$DISPLAY" QT_IM_MODULE=$method QT_DEBUG_PLUGINS=1 "$home/bin/shears"
    grep -q "lib${method/fcitx/ibus}platforminputcontextplugin.so\" loaded library" "$log"
done
passed "the plugins for compose and IBus load, the latter for Fcitx too"

mkdir -m 700 "$clean/run/tester"
XDG_RUNTIME_DIR=$clean/run/tester weston --backend=x11-backend.so --use-pixman --socket=wayland-1 --width=1280 \
    --height=800 &>"$results/$trial-weston.log" &
await test -S "$clean/run/tester/wayland-1"
chroot "$clean" chown -R tester /run/tester
glance "$results/$trial-wayland.log" DISPLAY="$DISPLAY" XDG_RUNTIME_DIR=/run/tester WAYLAND_DISPLAY=wayland-1 \
    "$home/bin/shears"
grep -q libqwayland.so "$results/$trial-glance.log"
diff <(grep -vE '^(shears.timing|Terminated)' "$results/$trial-wayland.log") /dev/null
passed "where there is Wayland as well as X11, it uses Wayland"

inside "$home/add-to-desktop" >/dev/null
desktop-file-validate "$clean/home/tester/.local/share/applications/shears.desktop"
inside shears "$folder/子图" --export "$folder/链接.svg"
inside shears-cli prune "$folder/子图" -o "$folder/链接" >/dev/null
inside "$home/add-to-desktop" --remove >/dev/null
test -z "$(find "$clean/home/tester/.local" -name 'shears*')"
passed "add-to-desktop adds links that work, and removes them"

for source in onnxruntime qt6-main graphviz onednn fonts-wqy-microhei eigen cli11 nlohmann_json cpp-expected; do
    test -s "$clean$home/share/doc/shears/licences/$source.txt"
done
passed "the notices are there"
