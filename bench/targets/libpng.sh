# shellcheck shell=bash
# PNG images: chunks with checksums, around compressed data.
unpack zlib
./configure --static
timed make libz.a
unpack libpng1.6
CPPFLAGS=-I$PWD/../zlib LDFLAGS=-L$PWD/../zlib configure --disable-hardware-optimizations
timed make libpng16.la
harness -I. .libs/libpng16.a ../zlib/libz.a
