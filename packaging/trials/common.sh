# shellcheck shell=bash disable=SC2034
# What every trial needs. scripts/try-packages starts a trial, in namespaces of its own, as: TRIAL ROOT RESULTS
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C.UTF-8

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
clean=$1
trial=$(basename "$clean")
results=$2
folder='/home/tester/模型 测试'
user=tester
environment=()

mount -t proc proc "$clean/proc"
# The test of completion in zsh needs a terminal.
mount -t devpts -o newinstance,ptmxmode=666 devpts "$clean/dev/pts"
rm -f "$results/$trial".* "$results/$trial"-[a-z]*
trap '((BASH_SUBSHELL > 0)) || echo "FAILED: $BASH_COMMAND (see $results/$trial*.log)" >&2' ERR
set -o errtrace

passed() {
    echo "ok: $*"
}

# Runs a command in the root as $user, with nothing of this machine's environment.
inside() {
    local home=/home/$user
    [[ "$user" != root ]] || home=/root
    chroot --userspec="$user:$user" "$clean" env -i HOME="$home" LANG=C.UTF-8 \
        PATH="$home/.local/bin:/usr/sbin:/usr/bin" "${environment[@]}" "$@"
}

apt_get() {
    user=root inside env DEBIAN_FRONTEND=noninteractive ${http_proxy:+http_proxy="$http_proxy"} \
        apt-get -y --no-install-recommends "$@" >>"$results/$trial.log" 2>&1
}

# Puts the package that matches a pattern in the root's /tmp, and prints its path there.
bring() {
    local file
    file=$(compgen -G "$project/build/packages/$1" | sort -V | tail -1) || {
        echo "Run scripts/package first." >&2
        return 1
    }
    install -m 644 "$file" "$clean/tmp"
    echo "/tmp/$(basename "$file")"
}

add_model() {
    inside mkdir -p "$folder/检测"
    install -m 644 "$project"/resources/example/* "$clean$folder/检测"
}

# Waits for a command to succeed, for at most a minute.
await() {
    local end=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < end)) || return 1
        sleep 0.2
    done
}

# try_command_line SHEARS_CLI
try_command_line() {
    inside "$1" info "$folder/检测" | grep -F "$folder/检测/model.pdmodel" >/dev/null
    inside "$1" prune "$folder/检测" --before multiclass_nms3 --check -o "$folder/子图" >/dev/null
    inside "$1" run "$folder/子图" -o "$folder/结果.npz" >/dev/null
    test -s "$clean$folder/结果.npz"
    inside "$1" convert "$folder/检测" --check -o "$folder/检测.onnx" | grep -F "ONNX Runtime" >/dev/null
    inside "$1" run "$folder/检测" --picture "$folder/检测/shapes.png" --draw "$folder/结果.webp" | grep -F circle >/dev/null
    inside "$1" run "$folder/检测" --picture "$folder/结果.webp" --draw "$folder/结果.png" >/dev/null
    cp "$clean$folder/结果.png" "$results/$trial-drawn.png"
    passed "the command line opens, cuts, checks, saves, runs, draws a result, and proves an ONNX file"
}

# glance LOG COMMAND... ends the window once it has drawn the cut that try_command_line saved.
glance() {
    inside env QT_LOGGING_RULES=shears.timing.debug=true "${@:2}" "$folder/子图" 2>"$1" &
    await grep -qs first-picture "$1"
    loaded_by shears >"$results/$trial-glance.log"
    [[ "$*" != *WAYLAND_DISPLAY* ]] || { sleep 2 && import -window root "$results/$trial-wayland.png"; }
    kill "$(pgrep -nx shears)"
    wait $! || true
}

# try_offscreen SHEARS
try_offscreen() {
    local format said
    for format in svg png pdf; do
        said=$(inside "$1" "$folder/检测" --rename image=图像 --export "$folder/图.$format" 2>&1)
        diff <(echo "$said") <(echo)
        test -s "$clean$folder/图.$format"
    done
    grep -q backbone "$clean$folder/图.svg"
    cp "$clean$folder/图.png" "$results/$trial-export.png"
    glance "$results/$trial-offscreen.log" QT_QPA_PLATFORM=offscreen "$1"
    passed "offscreen, the window opens a model, and exports SVG, PNG and PDF without a warning"
}

# The X server is this machine's, so that the root gains no package for it. Its abstract socket crosses the chroot.
# shellcheck disable=SC2120
start_display() {
    Xvfb -displayfd 3 -screen 0 "${1:-1280x800}x24" -nolisten tcp -nolock 3>"$clean/tmp/display" 2>/dev/null &
    await test -s "$clean/tmp/display"
    DISPLAY=:$(<"$clean/tmp/display")
    export DISPLAY
}

focus_other_than() {
    local other
    other=$(xdotool search --onlyvisible --class shears | grep -vx "$1") && xdotool windowfocus "$other"
}

has_ended() {
    ! pgrep -x shears >/dev/null
}

# Prints the files that the running program of that name has loaded.
loaded_by() {
    awk '$6 ~ "^/" { $1 = $2 = $3 = $4 = $5 = ""; print }' "/proc/$(pgrep -nx "$1")/maps" | sort -u
}

# try_window COMMAND... saves a cut with the keys that a person would press. It needs try_command_line to have run.
try_window() {
    local log=$results/$trial-window.log loaded=$results/$trial-loaded.log window started
    inside env DISPLAY="$DISPLAY" LANGUAGE=zh_CN QT_LOGGING_RULES=shears.timing.debug=true \
        "$@" "$folder/检测" --before multiclass_nms3 2>"$log" >&2 &
    started=$!
    await grep -qs layout-done "$log"
    window=$(await xdotool search --onlyvisible --class shears)
    xdotool windowfocus "$window"
    import -window root "$results/$trial-window.png"
    xdotool key ctrl+s
    await focus_other_than "$window"
    sleep 2
    import -window root "$results/$trial-saving.png"
    await pgrep -x shears-layout >/dev/null
    { loaded_by shears && loaded_by shears-layout; } >"$loaded"
    xdotool key Return
    await test -f "$clean$folder/检测-cut/model.pdmodel"
    sleep 2
    xdotool windowfocus "$window" key ctrl+q
    await has_ended
    wait "$started"

    diff -r "$clean$folder/检测-cut" "$clean$folder/子图"
    # Without any of these the window would still open, but with a worse layout, no icons, or boxes for Chinese.
    grep -q libgvplugin_dot_layout "$loaded"
    grep -q libqxcb.so "$loaded"
    grep -q 'Inter-' "$loaded"
    grep -q wqy-microhei "$loaded"
    passed "under X, the window opens the model and saves the same cut as the command line"
}
