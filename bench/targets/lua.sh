# shellcheck shell=bash
# A compiler and an interpreter, with interned keywords.
unpack lua5.4
rm src/lua.c src/luac.c # each has a main
harness -Isrc src/*.c
