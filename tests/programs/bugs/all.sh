# shellcheck shell=bash
# The harnesses of this folder as one program, so that byway builds its variants only once.
bugs=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
mapfile -t harnesses < <(cd "$bugs" && grep -l LLVMFuzzerTestOneInput -- *.c | sed 's/\.c$//')

# build_all [FLAG]...: makes ./all, which runs the harness that $BUG names, or else all of them.
build_all() {
  local name
  {
    echo '#include "bug.h"'
    for name in "${harnesses[@]}"; do
      printf '#define LLVMFuzzerTestOneInput run_%s\n#include "%s.c"\n' "${name//-/_}" "$name"
      echo '#undef LLVMFuzzerTestOneInput'
    done
    echo 'int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {'
    echo '  const char *bug = getenv("BUG");'
    for name in "${harnesses[@]}"; do
      printf '  if (!bug || !strcmp(bug, "%s")) run_%s(data, size);\n' "$name" "${name//-/_}"
    done
    echo '  return 0; }'
  } >all.c
  byway-cc -g -fsanitize=fuzzer -I "$bugs" "$@" all.c -o all
}
