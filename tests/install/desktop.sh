#!/usr/bin/env bash
# The desktop entry, the icon and the file types fit together, and the entry's command opens a model.
# shellcheck source=tests/install/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

entry=$prefix/share/applications/shears.desktop
value_of() {
    sed -n "s/^$1=//p" "$entry"
}

test -s "$prefix/share/icons/hicolor/scalable/apps/$(value_of Icon).svg"
expect "$(value_of MimeType | tr ';' '\n' | grep . | sort)" \
    "$(sed -n 's/.*<mime-type type="\(.*\)">/\1/p' "$prefix/share/mime/packages/shears.xml" | sort)"
[[ "$(value_of 'Comment\[zh_CN\]')" == *截取子图* ]]

read -r program argument < <(value_of Exec)
expect "$argument" %F
for file in model.pdmodel model.pdiparams; do
    "$program" "$folder/检测/$file" --export "$folder/$file.svg"
    grep -q backbone "$folder/$file.svg"
done
test -x "$prefix/libexec/shears-layout"
test -x "$prefix/libexec/shears-onnx"

if can_check "the desktop entry" desktop-file-validate; then
    expect "$(desktop-file-validate "$entry")" ""
fi

if can_check "the file types" update-mime-database && can_check "the file types" gio; then
    export XDG_DATA_HOME=$prefix/share
    update-mime-database "$prefix/share/mime"
    # type_of NAME CONTENT
    type_of() {
        echo "$2" >"$folder/$1"
        gio info --attributes=standard::content-type "$folder/$1" | sed -n 's/.*content-type: //p'
    }
    pir='{"base_code":{"magic":"pir","trainable":true,"version":1}}'
    expect "$(type_of 检测.pdmodel bytes)" application/x-paddle-program
    expect "$(type_of __model__ bytes)" application/x-paddle-program
    expect "$(type_of a.pdiparams bytes)" application/x-paddle-weights
    expect "$(type_of a.onnx bytes)" application/x-onnx
    expect "$(type_of inference.json "$pir")" application/x-paddle-pir
    expect "$(type_of nameless "$pir")" application/x-paddle-pir
    expect "$(type_of settings.json '{}')" application/json
fi
