/* The table behind library.h. */
#include "model/library.h"

#include "model/structure.h"

#include <ctype.h>
#include <stdio.h>

/* Each name has a space on both sides. */
static const struct {
  Effect effect;
  const char *names;
} rows[] = {
    {{EFFECT_GET_BYTE, 0}, " getc fgetc getchar gzgetc uflow "},
    {{EFFECT_GET, 0},
     " getw getwc fgetwc getwchar feof ferror ftell ftello lseek gzeof readline getpass getutent"
     " getutxent getutxid getutxline "},
    {{EFFECT_MAP, 0}, " mmap "},
    {{EFFECT_READ, 0}, " fread fgets gets fgetws "},
    {{EFFECT_READ, 1}, " read pread recv recvfrom gzread gzgets stat fstat lstat "},
    {{EFFECT_READ_NESTED, 0}, " getline getdelim "},
    {{EFFECT_READ_NESTED, 1}, " readv preadv recvmsg "},
    {{EFFECT_READ_SCAN, 1}, " scanf vscanf wscanf "},
    {{EFFECT_READ_SCAN, 2}, " fscanf vfscanf fwscanf "},
    {{EFFECT_ALLOCATE, 0}, " malloc calloc aligned_alloc memalign valloc Znwm Znam "},
    {{EFFECT_REALLOCATE, 0}, " realloc reallocarray "},
    {{EFFECT_DUPLICATE, 0}, " strdup strndup wcsdup "},
    {{EFFECT_COPY, 0},
     " memcpy memmove mempcpy memccpy strcpy strncpy stpcpy stpncpy strcat strncat strlcpy strlcat"
     " wcscpy wcsncpy wmemcpy va_copy "},
    {{EFFECT_COMPARE, 0}, " strcmp strcasecmp strcoll "},
    {{EFFECT_COMPARE, 2}, " strncmp strncasecmp memcmp bcmp "},
    {{EFFECT_INSPECT, 0},
     " strlen strnlen strchr strrchr strchrnul memchr memrchr rawmemchr memmem strstr strcasestr"
     " strpbrk strspn strcspn index rindex atoi atol atoll atof wcslen wcscmp wcschr bsearch"
     " basename dirname getopt getopt_long getopt_long_only "},
    {{EFFECT_PARSE, 0},
     " strtol strtoul strtoll strtoull strtoimax strtoumax strtod strtof strtold "},
    {{EFFECT_FORMAT, 0}, " memset sprintf snprintf vsprintf vsnprintf strftime "},
    {{EFFECT_SCAN, 2}, " sscanf vsscanf "},
    {{EFFECT_LOCATE, 0}, " threadlocal ptrmask "},
    {{EFFECT_ERRNO, 0}, " errno_location "},
    {{EFFECT_VA_START, 0}, " va_start "},
    {{EFFECT_NONE, 0},
     " free ZdlPv ZdlPvm ZdaPv munmap printf fprintf dprintf vprintf vfprintf puts fputs putc fputc"
     " putchar fwrite write send perror syslog warn warnx err errx error fflush fopen fdopen "
     "freopen"
     " fmemopen tmpfile open openat gzopen fclose close gzclose fileno fseek fseeko rewind setvbuf"
     " ungetc unlink remove access getenv setlocale exit abort assert_fail setjmp sigsetjmp longjmp"
     " siglongjmp bzero lifetime stacksave stackrestore objectsize prefetch va_end "},
};

static const char *without_prefix(const char *name) {
  static const char *const prefixes[] = {"llvm.", "__isoc99_", "__isoc23_", "_IO_", "__", "_"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (text_starts_with(name, prefixes[i]))
      return name + strlen(prefixes[i]);
  return name;
}

/* The length of the name without its suffixes. */
static size_t stem_length(const char *name) {
  static const char *const suffixes[] = {"_chk", "_unlocked", "64"};
  size_t length = strcspn(name, ".");
  for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
    size_t size = strlen(suffixes[i]);
    if (length > size && memcmp(name + length - size, suffixes[i], size) == 0)
      length -= size;
  }
  return length;
}

Effect library_effect(LLVMValueRef function) {
  const char *name = without_prefix(value_name(function));
  char word[32];
  snprintf(word, sizeof word, " %.*s ", (int)MIN(stem_length(name), sizeof word - 3), name);
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (strstr(rows[i].names, word))
      return rows[i].effect;
  return (Effect){EFFECT_UNKNOWN, 0};
}

bool library_only_reads(LLVMValueRef function) {
  /* The attribute `memory` has two bits for each kind of memory, the higher one for writing. */
  static const uint64_t writes = 0xaaaaaaaaaaaaaaaa;
  static const char name[] = "memory";
  LLVMAttributeRef memory = LLVMGetEnumAttributeAtIndex(
      function, LLVMAttributeFunctionIndex, LLVMGetEnumAttributeKindForName(name, sizeof name - 1));
  return (memory && !(LLVMGetEnumAttributeValue(memory) & writes)) ||
         library_effect(function).kind == EFFECT_COMPARE;
}

static int classes_of(int byte) {
  return (*__ctype_b_loc())[byte];
}

/* byway never sets a locale, so its own <ctype.h> has the answers. */
CtypeKind library_ctype(LLVMValueRef function, uint64_t *entries) {
  /* clang-format off */
  static const struct {
    const char *name;
    int (*apply)(int);
  } functions[] = {
      {"isalnum", isalnum}, {"isalpha", isalpha}, {"isblank", isblank}, {"iscntrl", iscntrl},
      {"isdigit", isdigit}, {"isgraph", isgraph}, {"islower", islower}, {"isprint", isprint},
      {"ispunct", ispunct}, {"isspace", isspace}, {"isupper", isupper}, {"isxdigit", isxdigit},
      {"tolower", tolower}, {"toupper", toupper}, {"__ctype_b_loc", classes_of},
      {"__ctype_tolower_loc", tolower}, {"__ctype_toupper_loc", toupper}};
  /* clang-format on */
  if (!LLVMIsAFunction(function) || !LLVMIsDeclaration(function))
    return CTYPE_NONE;
  for (size_t i = 0; i < COUNT_OF(functions); i++) {
    if (strcmp(value_name(function), functions[i].name) != 0)
      continue;
    for (int byte = 0; byte <= UINT8_MAX; byte++)
      entries[byte] = (uint64_t)functions[i].apply(byte);
    return strstr(functions[i].name, "to") ? CTYPE_CASE : CTYPE_CLASS;
  }
  return CTYPE_NONE;
}
