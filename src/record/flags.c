/* The flags that byway knows. Those that carry over to a variant are listed, not those that do
 * not, so that no new sanitizer, profiler or plugin finds its way in. */
#include "record/flags.h"

#include "base/text.h"

/* Each row has names separated by spaces; the first row that matches counts. The last character of
 * a name may say how it takes a value: '*' joined, ':' as the next word, '+' either way. */
static const struct {
  FlagRole role;
  const char *names;
} rows[] = {
    {FLAG_OBJECTS, "-c --compile"},
    {FLAG_NO_RECORD, "-E -S -M -MM -fsyntax-only -### -emit-llvm -emit-ast --analyze --precompile "
                     "--preprocess --assemble --version -dumpversion -dumpmachine -dumpspecs "
                     "-print-* --print-* --help* -help -cc1* -m16 -m32 -mx32"},
    {FLAG_IGNORED, "-MF+ -MT+ -MQ+ -MJ+ -mllvm: -mcmodel=* -mfentry -mretpoline* -mtune=* "
                   "-Xassembler: -Xanalyzer: -include-pch: --param: -z: -u: -e: -T: -arch: "
                   "-dumpdir: -dumpbase: -aux-info: -dependency-file: -object-file-name* "
                   "--serialize-diagnostics: -serialize-diagnostics: -rpath: -rtlib: "
                   "-fdebug-compilation-dir: -Wp,-MD,* -Wp,-MMD,*"},
    {FLAG_OUTPUT, "-o+ --output=* --output:"},
    {FLAG_LANGUAGE, "-x+ --language=* --language:"},
    {FLAG_OPTIMISATION, "-O*"},
    {FLAG_LTO, "-flto -flto=* -fno-lto"},
    {FLAG_TARGET, "-target: --target=*"},
    {FLAG_FRONT_END, "-Xclang:"},
    {FLAG_PREPROCESSOR,
     "-D+ -U+ -I+ -B+ -include+ -imacros+ -isystem-after+ -isystem+ -iquote+ -idirafter+ "
     "-iprefix+ -iwithprefixbefore+ -iwithprefix+ -isysroot+ -iwithsysroot+ -cxx-isystem+ "
     "-ivfsoverlay+ -stdlib++-isystem+ --include-directory: --define-macro: --undefine-macro: "
     "--include: --include* --define-macro=* --undefine-macro=* --sysroot: --sysroot=* "
     "--gcc-toolchain=* --gcc-install-dir=* -resource-dir: -resource-dir=* --config: --config=* "
     "-Wp,* -Xpreprocessor: -nostdinc* -nostdlibinc -nobuiltininc -undef -trigraphs -pthread "
     "-fPIC -fpic -fPIE -fpie -ffile-prefix-map=* -fmacro-prefix-map=* -fgnuc-version=*"},
    {FLAG_LIBRARY_CHOICE, "-stdlib=* --stdlib=*"},
    {FLAG_MEANING, "-std=* --std=* --std: -ansi -m*"},
    {FLAG_SANITIZE, "-fsanitize=*"},
    {FLAG_STATIC, "-static -static-pie --static"},
    {FLAG_LINKER, "-l+ -L+"},
    {FLAG_LINKER_WORD, "-Xlinker:"},
    {FLAG_LINKER_LIST, "-Wl,*"},
};

/* What may follow -f or -fno- in a flag that changes the language, its layout or its arithmetic. */
static const char features[] =
    "wrapv strict-overflow strict-aliasing delete-null-pointer-checks finite-loops signed-char "
    "unsigned-char short-enums short-wchar pack-struct* signed-bitfields common gnu89-inline "
    "builtin* freestanding hosted asm asm-blocks gnu-keywords ms-extensions declspec blocks "
    "dollars-in-identifiers trigraphs digraphs bracket-depth=* visibility* openmp* fast-math "
    "math-errno finite-math-only rounding-math fp-contract=* fp-model=* excess-precision=* "
    "lax-vector-conversions* strict-flex-arrays=* trivial-auto-var-init=* pcc-struct-return "
    "reg-struct-return enable-matrix fixed-point heinous-gnu-extensions exceptions cxx-exceptions "
    "rtti threadsafe-statics sized-deallocation aligned-new* aligned-allocation char8_t "
    "coroutines operator-names access-control elide-constructors permissive template-depth* "
    "constexpr-* delayed-template-parsing experimental-library";

static bool match(const char *names, const char *word, Flag *flag) {
  for (const char *name = names; *name; name += strspn(name, " ")) {
    size_t length = strcspn(name, " ");
    char form = name[length - 1];
    size_t stem = length - (strchr("*:+", form) != NULL);
    if (strncmp(word, name, stem) == 0 && (!word[stem] || form == '*' || form == '+')) {
      flag->takes_next = !word[stem] && (form == ':' || form == '+');
      flag->value = word + stem;
      return true;
    }
    name += length;
  }
  return false;
}

Flag flags_classify(const char *word) {
  Flag flag = {.value = ""};
  for (size_t row = 0; row < COUNT_OF(rows); row++)
    if (match(rows[row].names, word, &flag)) {
      flag.role = rows[row].role;
      return flag;
    }
  if (text_starts_with(word, "-f") &&
      match(features, word + strlen(text_starts_with(word, "-fno-") ? "-fno-" : "-f"), &flag))
    flag.role = FLAG_MEANING;
  return flag;
}
