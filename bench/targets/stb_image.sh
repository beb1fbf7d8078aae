# shellcheck shell=bash
# Images in nine formats, by a library that is one header.
unpack libstb
printf '#define STB_IMAGE_IMPLEMENTATION\n#include "stb_image.h"\n' >image.c
harness -I. -DSTBI_NO_SIMD -DSTBI_MAX_DIMENSIONS=1024 image.c
