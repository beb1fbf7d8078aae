# shellcheck shell=bash
# Ogg Vorbis: a stream of bit fields, inside pages.
unpack libstb
harness -I. -w stb_vorbis.c
