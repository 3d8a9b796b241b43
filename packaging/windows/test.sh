#!/usr/bin/env bash
# Runs the tests of build-windows/ under Wine. It runs in the root of in_root.sh. Usage: test.sh [CTEST_OPTION...]
set -euo pipefail
runtime=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=' QT_PLUGIN_PATH=/opt/windows/plugins
export WINEPATH="/opt/windows/bin;$runtime;/usr/x86_64-w64-mingw32/lib"

# Without a display, Qt takes its fonts from one folder.
export QT_QPA_FONTDIR=/opt/windows/fonts
mkdir -p "$QT_QPA_FONTDIR"
cp -u /usr/share/fonts/{opentype/inter/Inter-{Regular,Medium,SemiBold,Bold}.otf,truetype/wqy/*} "$QT_QPA_FONTDIR"
# Otherwise a test that has no console would write to the debugger.
export QT_FORCE_STDERR_LOGGING=1

# Started by a test, Wine's services would hold its output open.
mkdir -p ~/.wine
wineserver --persistent
wineboot --init &>/dev/null
trap 'wineserver --kill' EXIT
ctest --preset windows --no-tests=error --parallel "$(nproc)" "$@"
grep -h '^SKIP' build-windows/Testing/Temporary/LastTest.log || true
