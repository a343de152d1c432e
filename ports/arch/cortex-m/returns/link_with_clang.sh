#!/bin/sh
# Usage: link_with_clang.sh CLANG ARGUMENT...
# Clang optimises at link time without an assembler, so the link runs twice: once to get the
# assembly, and once with the guarded copy in the place of the objects that it was made from.
set -eu
folder=$(mktemp -d) # private, since the assembly can hold a decryption key
trap 'rm -r "$folder"' EXIT
trap 'exit 1' HUP INT TERM

"$@" -Wl,--lto-emit-asm -o "$folder/whole.s"
awk -f "$(dirname "$0")/guard.awk" "$folder/whole.s" >"$folder/guarded.s"

clang=$1
shift
for argument; do
    shift
    if [ ! -f "$argument" ] || [ "$(head -c 2 "$argument")" != BC ]; then # not LLVM's bitcode
        set -- "$@" "$argument"
    fi
done
"$clang" -Wa,-mimplicit-it=always "$folder/guarded.s" "$@"
