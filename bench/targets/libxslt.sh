# shellcheck shell=bash
# Stylesheets: one language inside another, on a libxml2 that is built with it.
unpack libxml2
configure --without-{python,http,ftp,zlib,lzma,iconv,threads,modules}
timed make libxml2.la
unpack libxslt
LIBXML_CFLAGS=-I$PWD/../libxml2/include LIBXML_LIBS=$PWD/../libxml2/libxml2.la \
  configure --without-{python,crypto,debugger,plugins,profiler}
timed make -C libxslt
harness -I. -I../libxml2/include libxslt/.libs/libxslt.a ../libxml2/.libs/libxml2.a
