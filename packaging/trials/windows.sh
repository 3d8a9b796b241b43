#!/usr/bin/env bash
# The zip and the installer for Windows, under Wine.
# shellcheck source=packaging/trials/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

zip=$(bring 'shears-*-windows-*.zip')
setup=$(bring 'shears-*-windows-*-setup.exe')
apt_get update
apt_get install wine wine64 locales unzip fonts-liberation fonts-wqy-microhei
user=root inside localedef -i zh_CN -f UTF-8 zh_CN.UTF-8
start_display 2400x1500
environment=(DISPLAY="$DISPLAY" WINEDEBUG=-all 'WINEDLLOVERRIDES=mscoree=;mshtml=;winemenubuilder.exe=')
drive=/home/tester/.wine/drive_c
folder="$drive/模型 测试"
there='C:\模型 测试'
inside mkdir /home/tester/.wine
inside wineserver --persistent
inside wine wineboot --init &>>"$results/$trial.log"
add_model

inside unzip -q "$zip" -d "$drive/我的 程序"
portable=$(cd "$clean" && echo ".$drive/我的 程序"/*)
cli() {
    inside wine "${portable#.}/shears-cli.exe" "$@"
}
cli info "$there\\检测" | grep -F "$there\\检测\\model.pdmodel" >/dev/null
cli prune "$there\\检测" --suggest no-post-processing --check -o "$there\\子图.onnx" | grep -F "ONNX Runtime" >/dev/null
cli run "$there\\检测" --picture "$there\\检测\\shapes.png" --draw "$there\\结果.webp" | grep -F circle >/dev/null
cli run "$there\\检测" --picture "$there\\结果.webp" --draw "$there\\结果.png" >/dev/null
cp "$clean$folder/结果.png" "$results/$trial-drawn.png"
inside tar -C "$folder" -czf "$folder/压缩.tar.gz" 检测
cli edit "$there\\压缩.tar.gz" --rename image=图像 -o "$there\\改名" | grep -F 图像 >/dev/null
cli run "$there\\改名" --save-inputs "$there\\输入.npz" >/dev/null
inside unzip -l "$folder/输入.npz" | grep -F 图像.npy >/dev/null
cli run "$there\\改名" --inputs "$there\\输入.npz" >/dev/null
inside mkdir -p /home/tester/.wine/dosdevices/unc/server
inside ln -s "$folder" /home/tester/.wine/dosdevices/unc/server/share
cli prune '\\server\share\检测' --before multiclass_nms3 -o '\\server\share\网络' >/dev/null
test -s "$clean$folder/网络/model.pdmodel"
passed "from the zip, the command line cuts, proves ONNX, draws, and opens an archive and a network path"

for format in svg png pdf; do
    inside wine "${portable#.}/shears.exe" "$there\\改名" --export "$there\\图.$format"
    test -s "$clean$folder/图.$format"
done
grep -q 图像 "$clean$folder/图.svg"
for source in onnxruntime qt6-base graphviz onednn eigen3 cli11 mingw-w64 fonts-inter; do
    test -s "$clean/$portable/doc/licences/$source.txt"
done
passed "it exports SVG, PNG and PDF, and the notices are there"

# Wine's programs take a few moments to go.
no_process() {
    ! pgrep -x "$1" >/dev/null
}

# save_as_onnx NAME COMMAND... has a window save the suggested cut, with the keys that a person would press.
save_as_onnx() {
    local window
    inside "${@:2}" &>"$results/$trial-$1.log" &
    window=$(await xdotool search --onlyvisible --class shears)
    await pgrep -x shears-layout >/dev/null
    sleep 5
    import -window root "$results/$trial-$1-opened.png"
    xdotool mousemove --window "$window" "$(use_button "$window")" "$((140 * scale / 100))" click 1
    sleep 2
    xdotool windowfocus "$window" key ctrl+shift+s
    await focus_other_than "$window"
    sleep 8
    import -window root "$results/$trial-$1-proved.png"
    test -z "$(xdotool search --onlyvisible --class conhost)"
    xdotool key Return
    await test -f "$clean$folder/检测-cut/model.onnx"
    sleep 2
    xdotool windowfocus "$window" key ctrl+q
    await no_process shears.exe
    cmp "$clean$folder/检测-cut/model.onnx" "$clean$folder/子图.onnx"
    rm -r "$clean$folder/检测-cut"
}

# The first suggestion's button is near the window's right edge.
use_button() {
    local WIDTH
    eval "$(xdotool getwindowgeometry --shell "$1" | grep WIDTH)"
    echo $((WIDTH - 30 * scale / 100))
}

inside wine "$setup" /S
installed=$drive/users/tester/AppData/Local/Programs/Shears
menu="$drive/users/tester/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Shears.lnk"
test -s "$clean$menu"
# Windows merges a user's file types with the machine's, and Wine does not.
inside wine reg copy 'HKCU\Software\Classes' 'HKLM\Software\Classes' /s /f >/dev/null
scale=100
save_as_onnx installed wine start "$there\\检测\\model.pdmodel"
passed "installed, it opens by a file's type, saves the suggested cut as ONNX, and shows no console"

scale=150
inside wine reg add 'HKCU\Control Panel\Desktop' /v LogPixels /t REG_DWORD /d 144 /f >/dev/null
inside wine reg delete 'HKCU\Software\Shears' /f >/dev/null
# Wine reads the screen's scale only as it starts.
inside wineserver --kill
inside wineserver --wait
inside wineserver --persistent
save_as_onnx scaled env LANG=zh_CN.UTF-8 wine "$installed/shears.exe" "$there\\检测"
passed "it does the same at 150%, in Chinese"

inside touch "$installed/mine.txt"
inside wine "$installed/uninstall.exe" /S
await test ! -e "$clean$menu"
await no_process Un.exe
test "$(ls "$clean$installed")" = mine.txt
test -z "$(inside wine reg query 'HKCU\Software\Classes' /s | grep -i shears)"
passed "the uninstaller removes all that it brought, and nothing else"
