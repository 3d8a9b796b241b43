#!/usr/bin/env bash
# Another project builds against the installed library, and saves what the installed command line saves.
# shellcheck source=tests/install/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

expect "$(cd "$prefix" && find . -name '*.h')" ./include/shears/shears.h

cp -R "$project/core/api/example" "$work/example"
"$cmake" -S "$work/example" -B "$work/build" -G "$generator" -DCMAKE_CXX_COMPILER="$compiler" \
    -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_FLAGS='-Wall -Wextra -Wpedantic -Werror'
"$cmake" --build "$work/build"

said=$("$work/build/cut" "$folder/检测" multiclass_nms3 "$folder/库")
expect "$(grep -c ' float32$' <<<"$said")" 2
expect "$(tail -1 <<<"$said")" "$folder/库/model.pdmodel"
shears-cli prune "$folder/检测" --before multiclass_nms3 --check -o "$folder/命令"
diff -r "$folder/库" "$folder/命令"

said=$("$work/build/cut" "$folder/检测" no_such_op "$folder/无" 2>&1 || echo "exit $?")
[[ "$said" == *"$folder/检测/model.pdmodel"*no_such_op*"exit 2" ]]

# The manual shows the example as it is.
[[ "$(<"$project/docs/library.md")" == *"$(<"$project/core/api/example/cut.cpp")"* ]]
