#!/usr/bin/env bash
# Passes if a file fails to compile, briefly, and the first error has the text of the file's "// Error:" line.
# A "// Flags:" line adds to the command. Usage: check.sh FILE COMPILER [FLAG...]
set -euo pipefail

readonly file=$1 most_lines=40
expected=$(sed -n 's|^// Error: ||p' "$file")
read -ra flags <<<"$(sed -n 's|^// Flags: ||p' "$file")"

fail() {
  printf '%s\n\n%s: %s\n' "$output" "$file" "$1"
  exit 1
}

output=$(LC_ALL=C "${@:2}" ${flags[@]+"${flags[@]}"} "$file" 2>&1) && fail "it compiled"
[[ $(grep -m 1 'error: ' <<<"$output") == *"${expected:?}"* ]] || fail "the first error does not say '$expected'"
(($(wc -l <<<"$output") <= most_lines)) || fail "the message is longer than $most_lines lines"
