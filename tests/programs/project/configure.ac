AC_INIT([check], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT
AC_CHECK_FUNC([no_such_function], [AC_MSG_ERROR([a probe that must fail passed])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
