# shellcheck shell=bash
# catdoc's converter of Excel sheets, which reads its character sets from files.
unpack catdoc
./configure --disable-wordview --prefix="$PWD/root"
timed make -C src xls2csv CC="$CC $CFLAGS"
make -C charsets install
command_line src/xls2csv @@
