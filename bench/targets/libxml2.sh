# shellcheck shell=bash
# A large parser of XML, with many keywords.
unpack libxml2
configure --without-{python,http,ftp,zlib,lzma,iconv,threads,modules}
timed make libxml2.la
harness -Iinclude .libs/libxml2.a
