#!/bin/sh
# Exits 0 while the file still shows this finding. DIFFTEST names the program, if it is not on PATH.
#   llvm-reduce --test=./interesting.sh original.ll
grep -q '^[#;] RUN:' "$1" || set -- -mcpu=gfx900 "$1"
exec "${DIFFTEST:-difftest}" check -exit=reduce -match=f978738b -llvm 22 -pass=instcombine "$@"
