/* A user's program, and what byway derives from its records: whole-program bitcode and variants,
 * both cached by content. */
#pragma once

#include "sites/sites.h"

typedef struct {
  unsigned jobs; /* for compiling; 0 for every core */
  /* Hears of slow steps and of what is out of sight, a line at a time. May be NULL. */
  void (*notify)(const char *message);
  const char *const *keep; /* functions to keep though the entry cannot reach them; ends with NULL;
                              may be NULL */
  /* Labels to add as sites (see labelled.h); may be NULL. It must outlive the program. */
  const struct LabelRequest *labels;
} ProgramOptions;

typedef struct Program Program;

/* Opens an executable that byway-cc built (a bare name is looked up in PATH too), or a .c file. */
Program *program_open(const char *path, const ProgramOptions *options, Error *error);
void program_close(Program *program);

/* The `notify` that it was opened with. */
typedef void Notifier(const char *message);
Notifier *program_notifier(const Program *program);

/* Whether the input goes to LLVMFuzzerTestOneInput: the records hold that, and no main. */
bool program_is_harness(const Program *program);

/* The whole program, normalised, without what its entry cannot reach. Not to be changed. */
LLVMModuleRef program_module(const Program *program);
const Sites *program_sites(const Program *program);

/* A source file as it was when it was compiled, by the name in a Site; NULL if not recorded. */
const Bytes *program_source(Program *program, const char *file);

/* Where that file was, from the root; NULL if not recorded. It need not be there any more. */
const char *program_source_path(Program *program, const char *file);

/* A way to build the program. */
typedef struct {
  const char *name;
  /* Changes a private copy of the module, possibly on another thread. May be NULL. The cache knows
   * it only by `name` and by the sources of src/instrument and src/abi. */
  bool (*instrument)(LLVMModuleRef module, const Sites *sites, Error *error);
  const char *passes;  /* an LLVM pipeline to run afterwards; NULL for none */
  unsigned level;      /* of code generation, 0 to 3 */
  const char *runtime; /* the archive in lib/byway to link with; NULL for none */
} Variant;

/* Builds those of the variants that are not cached, in parallel, and adds each executable's path to
 * `paths`, in order. They stay there at least until the program is closed. */
bool program_build(Program *program, const Variant *const *variants, size_t count, Strings *paths,
                   Error *error);
