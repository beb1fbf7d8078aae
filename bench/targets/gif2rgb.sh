# shellcheck shell=bash
# giflib's converter of GIF images.
unpack giflib
compile -w gif2rgb.c {d,e}gif_lib.c gifalloc.c gif_{err,hash}.c getarg.c qprintf.c quantize.c \
  openbsd-reallocarray.c -o gif2rgb
command_line gif2rgb -1 -o out.rgb @@
samples pic/{gifgrid,porsche,treescap,treescap-interlaced,x-trans}.gif
