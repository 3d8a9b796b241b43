#pragma once

// MinGW has no regular expressions. Graphviz uses them only to measure SVG images in nodes, which Shears never has.

typedef int regex_t;

typedef struct {
    int rm_so;
    int rm_eo;
} regmatch_t;

#define REG_EXTENDED 0
#define regcomp(...) 1
#define regexec(...) 1
