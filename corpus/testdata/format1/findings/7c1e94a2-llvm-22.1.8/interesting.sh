#!/bin/sh
# Exits 0 while the file still shows this finding. DIFFTEST names the program, if it is not on PATH.
#   llvm-reduce --test=./interesting.sh original.mir -mtriple=amdgcn -mcpu=PROCESSOR
exec "${DIFFTEST:-difftest}" check -exit=reduce -match=7c1e94a2 -llvm 22 -pass=si-fold-operands -mcpu=gfx900 "$1"
