#!/bin/sh
# Exits 0 while the file still shows this finding. DIFFTEST names the program, if it is not on PATH.
#   llvm-reduce --test=./interesting.sh original.mir -mtriple=amdgcn -mcpu=gfx1100
grep -q '^[#;] RUN:' "$1" || set -- -mcpu=gfx1100 "$1"
exec "${DIFFTEST:-difftest}" check -exit=reduce -match=00c5d02b -plant live-scc "$@"
