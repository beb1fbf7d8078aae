# shellcheck shell=bash
# Prints the Exif and IPTC headers of a JPEG file.
unpack jhead
compile -w jhead.c jpgfile.c jpgqguess.c paths.c exif.c iptc.c gpsinfo.c makernote.c -lm -o jhead
command_line jhead -v @@
samples tests/{badyear,comments,short_date,time,verizon}.jpg
