#!/usr/bin/env bash
# The manual pages, and real shells with the completions, offer what --help lists.
# shellcheck source=tests/install/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$folder"

mapfile -t commands < <(shears-cli --help | sed -n '/^Subcommands:/I,/^$/s/^  \([a-z-]*\) .*/\1/p')
[[ " ${commands[*]} " == *" prune "* ]]
calls=(shears shears-cli "${commands[@]/#/shears-cli }")

sorted() {
    sort -u | paste -sd' '
}

flags_in_help() {
    # shellcheck disable=SC2086
    $1 --help | sed -En 's/^ {2,10}(-[^ ,]+(, *-[^ ,]+)*).*/\1/p' | tr -s ', ' '\n' | sorted
}

for call in "${calls[@]}"; do
    section=OPTIONS
    [[ "$call" != *" "* ]] || section=\"$call\"
    listed=$(sed 's/\\-/-/g' "$prefix/share/man/man1/${call%% *}.1" | sed -n "/^.SH $section/,/^.SH/{/^.TP/{n;p}}" |
        grep -oP '(?<=\\fB)-[a-z-]+' | sorted)
    expect "$listed" "$(flags_in_help "$call")"
done
if can_check "the form of the manual pages" mandoc; then
    # A date would make two builds of one source differ.
    expect "$(mandoc -T lint -W warning "$prefix"/share/man/man1/* | grep -v 'missing date')" ""
    mandoc -T utf8 "$prefix/share/man/man1/shears-cli.1" | grep -F "'^embedding_\\d+\\.tmp_0\$'" >/dev/null
fi

offered_by_bash() {
    bash "$project/tests/install/offered.sh" "$prefix/share/bash-completion/completions" "$@"
}

offered_by_zsh() {
    zsh -f "$project/tests/install/offered.zsh" "$prefix/share/zsh/site-functions" "$@"
}

lines=()
answers=()
offers() {
    lines+=("$1")
    answers+=("$2")
}
for call in "${calls[@]}"; do
    offers "$call -" "$(flags_in_help "$call")"
done
offers "shears-cli " "$(printf '%s\n' "${commands[@]}" | sorted)"
offers "shears-cli prune m --rules " "paddle safe"
offers "shears-cli prune m --rules=s" safe
offers "shears-cli prune m --feed a --fee" "--feed --feed-matching"
offers "shears-cli prune m --target " ""
offers "shears-cli support m --backend she" shears
offers "shears-cli support m --backend 检" 检测
offers "shears-cli prune m -o " 检测
offers "shears-cli info " 检测
offers "shears 检" 检测

check_shell() {
    local offered i
    mapfile -t offered < <("offered_by_$1" "${lines[@]}")
    for i in "${!lines[@]}"; do
        expect "$1: ${lines[i]}: ${offered[i]-no answer}" "$1: ${lines[i]}: ${answers[i]}"
    done
}

if [[ -f /usr/share/bash-completion/bash_completion ]] || can_check "completion in bash" bash-completion; then
    check_shell bash
    [[ "$(offered_by_bash "shears-cli support m --backend lite:a")" == "arm arm@"* ]]
fi
if can_check "completion in zsh" zsh; then
    check_shell zsh
    [[ "$(offered_by_zsh "shears-cli support m --backend lite:a")" == "lite:arm lite:arm@"* ]]
fi
