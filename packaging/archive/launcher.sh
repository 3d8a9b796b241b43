#!/bin/sh
# Starts the program of this script's name with the archive's own Qt and fonts.
self=$(readlink -f "$0")
home=${self%/bin/*}

# These lead to the plugins of some other Qt, such as conda's or OpenCV's.
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH QT_STYLE_OVERRIDE
export FONTCONFIG_FILE="$home/share/shears/fonts.conf"

# The libraries would look for keyboard tables where they were built.
export XKB_CONFIG_ROOT="${XKB_CONFIG_ROOT:-/usr/share/X11/xkb}" XLOCALEDIR="${XLOCALEDIR:-/usr/share/X11/locale}"
[ -d "$XKB_CONFIG_ROOT" ] || XKB_CONFIG_ROOT=$home/share/shears
[ -d "$XLOCALEDIR" ] || export XCOMPOSEFILE="${XCOMPOSEFILE:-$home/share/shears/Compose}"

# Left to itself, Qt takes Wayland where there is one, and X11 otherwise.
case ${QT_QPA_PLATFORM:-} in
wayland*) unset QT_QPA_PLATFORM ;;
esac
# The archive has no plugin for Fcitx, which also answers as IBus.
case ${QT_IM_MODULE:-} in
fcitx*) export QT_IM_MODULE=ibus IBUS_USE_PORTAL=1 ;;
esac
exec "$home/libexec/${self##*/}" "$@"
