/* The libc functions that a variant calls in place of the real ones. The instrumentation renames
 * the program's reference to NAME into one to __byway_NAME, which the runtime defines. */
#pragma once

/* clang-format off */

/* In every variant: they make runs repeatable, let the scratch directory pass for home, and note
 * what confinement denies and which options the program has. */
#define GUEST_FUNCTIONS(X) \
  X(time) X(gettimeofday) X(getrandom) X(getentropy) \
  X(fopen) X(fopen64) X(open) X(open64) X(opendir) X(dlopen) \
  X(access) X(stat) X(stat64) X(lstat) X(lstat64) \
  X(creat) X(creat64) X(mkdir) X(socket) \
  X(getopt) X(__posix_getopt) X(getopt_long) X(getopt_long_only) X(argp_parse)

/* In the tracer: they follow the input through libc. */
#define MODELLED_FUNCTIONS(X) \
  X(memcpy) X(memmove) X(mempcpy) X(memset) X(bzero) X(realloc) X(reallocarray) X(calloc) \
  X(strcpy) X(stpcpy) X(strncpy) X(strcat) X(strncat) X(strdup) X(strndup) \
  X(__memcpy_chk) X(__memmove_chk) X(__memset_chk) \
  X(__strcpy_chk) X(__strncpy_chk) X(__strcat_chk) \
  X(memcmp) X(bcmp) X(strcmp) X(strncmp) X(strcasecmp) X(strncasecmp) X(strcoll) \
  X(strlen) X(strnlen) X(memchr) X(memrchr) X(rawmemchr) X(strchr) X(strrchr) X(strchrnul) \
  X(strstr) X(strcasestr) X(memmem) \
  X(strspn) X(strcspn) X(strpbrk) X(strtok) X(strtok_r) X(strsep) X(qsort) \
  X(isalnum) X(isalpha) X(isblank) X(iscntrl) X(isdigit) X(isgraph) X(islower) X(isprint) \
  X(ispunct) X(isspace) X(isupper) X(isxdigit) X(tolower) X(toupper) \
  X(ntohs) X(ntohl) X(htons) X(htonl) X(abs) X(labs) \
  X(atoi) X(atol) X(atoll) X(atof) X(strtol) X(strtoll) X(strtoul) X(strtoull) \
  X(strtoimax) X(strtoumax) X(strtod) X(strtof) \
  X(sscanf) X(fscanf) X(scanf) X(__isoc99_sscanf) X(__isoc99_fscanf) X(__isoc99_scanf) \
  X(__isoc23_sscanf) X(__isoc23_fscanf) X(__isoc23_scanf) X(__isoc23_strtol) X(__isoc23_strtoll) \
  X(__isoc23_strtoul) X(__isoc23_strtoull) X(__isoc23_strtoimax) X(__isoc23_strtoumax) \
  X(read) X(pread) X(pread64) X(__read_chk) X(mmap) X(mmap64) X(lseek) X(lseek64) \
  X(fstat) X(fstat64) X(getutxent) X(getutent) \
  X(fread) X(fread_unlocked) X(__fread_chk) X(__fread_unlocked_chk) \
  X(fgets) X(fgets_unlocked) X(__fgets_chk) X(getline) X(getdelim) X(__getdelim) \
  X(getc) X(fgetc) X(getchar) X(getc_unlocked) X(fgetc_unlocked) X(getchar_unlocked) X(__uflow) \
  X(fseek) X(fseeko) X(fseeko64) X(ftell) X(ftello) X(ftello64) X(fmemopen) X(fclose)

/* clang-format on */
