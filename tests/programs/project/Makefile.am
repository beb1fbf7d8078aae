lib_LTLIBRARIES = libcheck.la
libcheck_la_SOURCES = check.c
bin_PROGRAMS = tool
tool_SOURCES = main.c
tool_LDADD = libcheck.la
