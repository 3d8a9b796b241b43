#!/usr/bin/env bash
# The Debian package, with what it depends on and nothing that is only recommended.
# shellcheck source=packaging/trials/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

package=$(bring 'shears_*.deb')
apt_get update
apt_get install "$package"
passed "apt installs it"
add_model

try_command_line shears-cli
try_offscreen shears
start_display
try_window shears
diff <(grep -v '^shears.timing' "$results/$trial-window.log") /dev/null

apt_get install man-db zsh desktop-file-utils shared-mime-info g++ cmake make
inside man shears-cli | grep -F -- --start-at >/dev/null
# shellcheck disable=SC2016
completers=$(inside zsh -fc 'autoload compinit; compinit -D; print $_comps[shears] $_comps[shears-cli]')
test "$completers" = '_shears _shears-cli'
grep -qx 'application/x-paddle-program=shears.desktop;' "$clean/usr/share/applications/mimeinfo.cache"
grep -q 'application/x-paddle-program:\*\.pdmodel' "$clean/usr/share/mime/globs2"
passed "man, zsh and the desktop's databases find their files"

test -z "$(inside dpkg-query --show | grep -E '^lib(fmt|protobuf|onnx|simdjson|re2|archive)-dev')"
cp -R "$project/core/api/example" "$clean$folder/示例"
inside cmake -S "$folder/示例" -B "$folder/构建" >>"$results/$trial.log"
inside cmake --build "$folder/构建" >>"$results/$trial.log"
inside "$folder/构建/cut" "$folder/检测" multiclass_nms3 "$folder/库" >/dev/null
diff -r "$clean$folder/库" "$clean$folder/子图"
passed "the library's example builds with only a compiler and CMake, and saves the same cut"

test -s "$clean/usr/share/doc/shears/licences/onnxruntime.txt"

apt_get purge shears
diff <(find "$clean/usr" "$clean/etc" -iname '*shears*' -not -path '*/apt.conf.d/*') /dev/null
passed "purging it leaves nothing"
