# shellcheck shell=bash
# A database engine, most of it in one very large source file.
unpack sqlite3
configure --disable-{tcl,readline}
timed make
harness -I. .libs/libsqlite3.a
