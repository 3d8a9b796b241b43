#!/usr/bin/env bash
# Runs a test under Wine. Its output goes through a file, since Wine's services would hold a pipe open after it ends.
output=$(mktemp)
trap 'cat "$output"; rm "$output"' EXIT
wine "$@" &>"$output"
