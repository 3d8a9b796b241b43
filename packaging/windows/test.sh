#!/usr/bin/env bash
# Runs the tests of build-windows/ under Wine. It runs in the root of in_root.sh. Usage: test.sh [CTEST_OPTION...]
set -euo pipefail
runtime=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='
export WINEPATH="/opt/windows/bin;$runtime;/usr/x86_64-w64-mingw32/lib"

# Wine hands a variable of Qt's on only if its name has this prefix.
export WINEQT_QPA_PLATFORM=offscreen
# Without a display, Qt takes its fonts from one folder.
export WINEQT_QPA_FONTDIR=/opt/windows/fonts
mkdir -p "$WINEQT_QPA_FONTDIR"
cp -u /usr/share/fonts/{opentype/inter/Inter-{Regular,Medium,SemiBold,Bold}.otf,truetype/wqy/*} "$WINEQT_QPA_FONTDIR"
# Otherwise a test that has no console would write to the debugger.
export WINEQT_FORCE_STDERR_LOGGING=1
# Qt would warn that this Wine has no monitor.
export WINEQT_LOGGING_RULES=qt.qpa.screen=false
# One test asks for this locale, and without it Wine would take file names for ASCII.
localedef -i zh_CN -f UTF-8 zh_CN.UTF-8

# Otherwise each test would wait for Wine to start.
mkdir -p ~/.wine
wineserver --persistent
wineboot --init &>/dev/null
trap 'wineserver --kill' EXIT
# Qt would also warn that this Wine has no time zone.
wine reg add 'HKLM\System\CurrentControlSet\Control\TimeZoneInformation' /v TimeZoneKeyName /d UTC /f &>/dev/null
ctest --preset windows --no-tests=error --parallel "$(nproc)" "$@"
grep -h '^SKIP' build-windows/Testing/Temporary/LastTest.log || true
