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
  X(fseek) X(fseeko) X(fseeko64) X(ftell) X(ftello) X(ftello64) X(fmemopen) X(fclose) \
  X(readv) X(preadv) X(recv) X(__recv_chk) X(recvfrom) X(recvmsg) X(setenv) \
  X(write) X(pwrite) X(pwrite64) X(writev) X(send) X(sendto) X(sendmsg) \
  X(fwrite) X(fwrite_unlocked) X(fputs) X(fputs_unlocked) \
  X(fputc) X(putc) X(fputc_unlocked) X(putc_unlocked) \
  X(snprintf) X(sprintf) X(asprintf) X(vsnprintf) X(vsprintf) X(vasprintf) \
  X(__snprintf_chk) X(__sprintf_chk) X(__vsnprintf_chk) X(stpncpy) X(memccpy) X(bcopy) \
  X(hcreate) X(hdestroy) X(hsearch) X(hsearch_r) \
  X(mbstowcs) X(mbsrtowcs) X(mbrtowc) X(mbtowc) X(wcstombs) X(fgetwc) X(getwc) X(fgetws) \
  X(wcscmp) X(wcsncmp) X(wmemcmp) X(wcscasecmp) X(wcsncasecmp) X(wcslen) \
  X(wcschr) X(wcsrchr) X(wcscspn) X(wcstok) X(wcsstr) \
  X(wcstol) X(wcstoll) X(wcstoul) X(wcstoull) X(__isoc23_wcstol) X(__isoc23_wcstoul) X(wcstod) \
  X(wmemcpy) X(wmemmove) X(wcscpy) X(wcsncpy) X(wcsdup)

/* In the tracer too, for functions that the runtime cannot count on being there. A call of one whose
 * name fits the pattern goes to __byway_MODEL, which finds the real one in __byway_wrapped. The
 * first row that fits counts. */
#define WRAPPED_FUNCTIONS(X) \
  X("strlcpy", bounded_copy) X("strlcat", bounded_append) \
  X("uncompress", zlib_uncompress) X("uncompress2", zlib_uncompress) X("inflate", zlib_inflate) \
  X("inflateInit_", zlib_begin) X("inflateInit2_", zlib_begin_with) \
  X("gzopen", zlib_open) X("gzopen64", zlib_open) X("gzdopen", zlib_adopt) \
  X("gzread", zlib_read) X("gzgets", zlib_line) X("gzgetc", zlib_byte) \
  X("_ZSt11_Hash_bytesPKvmm", hash_bytes) \
  X("_ZStrsIc*basic_istream*__cxx1112basic_string*", stream_word) \
  X("_ZSt7getlineIc*basic_istream*__cxx1112basic_string*EES4_", stream_field) \
  X("_ZSt7getlineIc*basic_istream*__cxx1112basic_string*EE", stream_line) \
  X("_ZStrsIc*basic_istream*RS3_", stream_character) X("_ZNSi3getERc", stream_character) \
  X("_ZNSirsER[st]", stream_short) X("_ZNSirsER[ij]", stream_int) X("_ZNSirsER[lmxy]", stream_long) \
  X("_ZNSirsERf", stream_float) X("_ZNSirsERd", stream_double) \
  X("_ZNSi4readEPcl", stream_bytes) X("_ZNSi8readsomeEPcl", stream_bytes) \
  X("_ZNSi7getlineEPcl*", stream_bytes) X("_ZNSi3getEPcl*", stream_bytes) \
  X("_ZNSi3getEv", stream_byte) X("_ZNSi4peekEv", stream_byte) \
  X("_ZNSt15basic_streambufIc*E5sgetcEv", buffer_byte) \
  X("_ZNSt15basic_streambufIc*E6sbumpcEv", buffer_byte) \
  X("_ZNSt7__cxx1119basic_istringstreamIc*EC1ERKNS_12basic_string*", stream_of_string) \
  X("_ZNSt7__cxx1118basic_stringstreamIc*EC1ERKNS_12basic_string*", stream_of_string) \
  X("_ZNSt7__cxx1119basic_istringstreamIc*E3strERKNS_12basic_string*", stream_of_string) \
  X("_ZNSolsEPSt15basic_streambufIc*", stream_buffer) \
  X("_ZNKSt7__cxx111[89]basic_*stringstreamIc*E3strEv", string_of_stream)

/* clang-format on */
