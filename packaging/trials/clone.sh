#!/usr/bin/env bash
# The README's two commands, in a clone of HEAD, where only git is installed.
# shellcheck source=packaging/trials/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

user=root
checkout=/root/shears
environment=(${http_proxy:+http_proxy="$http_proxy"} {SSL_CERT_FILE,PIP_CERT}"=/etc/ssl/certs/ca-certificates.crt")
git -C "$project" init --quiet --bare --initial-branch=main "$clean/srv/shears.git"
git -C "$project" push --quiet "$clean/srv/shears.git" HEAD:refs/heads/main
if command -v ccache >/dev/null && cache=$(ccache --get-config cache_dir) && [[ -d "$cache" ]]; then
    mkdir -p "$clean/root/.cache/ccache"
    mount --bind "$cache" "$clean/root/.cache/ccache"
fi
apt_get update
apt_get install git
inside git clone --quiet file:///srv/shears.git "$checkout"
add_model

if [[ $trial == clone-11 ]]; then
    said=$(inside "$checkout/scripts/run" 2>&1 || true)
    [[ $said == *"Install micromamba, mamba or conda"* ]]
    passed "without conda, scripts/run says what to install"
    install "$(command -v micromamba)" "$clean/usr/bin"
    apt_get install ca-certificates fonts-wqy-microhei
    # Debian 11 has no package of this font.
    cp -R /usr/share/fonts/opentype/inter "$clean/usr/share/fonts"
fi

inside "$checkout/scripts/run" "$folder/检测" --export "$folder/第一.svg" >>"$results/$trial.log" 2>&1
test -s "$clean$folder/第一.svg"
passed "scripts/run installs what is missing and builds Shears"
try_command_line "$checkout/build/bin/shears-cli"
try_offscreen "$checkout/build/bin/shears"
start_display
try_window "$checkout/scripts/run"

inside "$checkout/scripts/test" >>"$results/$trial.log" 2>&1
passed "scripts/test: $(grep 'tests passed' "$results/$trial.log")"
