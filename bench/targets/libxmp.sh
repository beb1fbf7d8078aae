# shellcheck shell=bash
# Music modules in some 50 binary formats.
unpack libxmp
configure --enable-static --disable-{depackers,prowizard}
timed make lib/libxmp.a
harness -Iinclude lib/libxmp.a
samples test/test.it
