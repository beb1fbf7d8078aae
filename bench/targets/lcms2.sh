# shellcheck shell=bash
# Colour profiles: a binary format with a table of offsets.
unpack lcms2
configure --without-{jpeg,tiff,threads}
timed make -C src
harness -Iinclude src/.libs/liblcms2.a
