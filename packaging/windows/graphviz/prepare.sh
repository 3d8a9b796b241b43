#!/usr/bin/env bash
# Makes Graphviz's generated files in a copy of its lib folder, which is the current one. Usage: prepare.sh SOURCES
set -euo pipefail

# The headers take every build for Windows to be one of DLLs.
grep -rlZ __declspec . ../dot_layout | xargs -0 sed -i -E 's/__declspec *\(dll(im|ex)port\)( +extern)?/extern/'

# This one would hide the system's.
rm -f cgraph/malloc.h

bison --yacc --defines --output cgraph/grammar.c cgraph/grammar.y
flex --case-insensitive --outfile cgraph/scan.c cgraph/scan.l
sed -i 's/yy/aag/g' cgraph/{grammar.[ch],scan.c}
cd common
bison --yacc --defines --output htmlparse.c htmlparse.y
sed -i 's/yy/html/g' htmlparse.[ch]

{
    cat color_names
    awk -f "$1/awk/brewer.awk" brewer_colors
    awk -f "$1/awk/svgcolor.awk" svgcolor_names
} | LC_ALL=C sort | awk -f "$1/awk/colortbl.awk" >colortbl.h
{
    cat ps_fontmap.txt
    perl mksvgfonts.pl fontmap.cfg ps_font_equiv.txt
} >ps_font_equiv.h
