/* What the steps of opening and building a program share. */
#pragma once

#include "base/map.h"
#include "base/memory_file.h"
#include "program/bitcode.h"
#include "program/cache.h"
#include "program/program.h"
#include "record/binary.h"
#include "record/record.h"

#define HARNESS_ENTRY "LLVMFuzzerTestOneInput"

/* The executable, or a shared library of it that has records. */
typedef struct {
  Binary file;   /* empty if the program is a source file */
  Strings wraps; /* symbols that it was linked with --wrap for */
} Image;

/* A translation unit in C or C++. */
typedef struct {
  RecordFrame frame;
  size_t image;
} Unit;

/* An archive that an image was linked with, and that has members with records. */
typedef struct {
  char *path;
  size_t image;
} Reserve;

/* A file that variants are linked with as it is. */
typedef struct {
  char *name;
  Map functions; /* that it defines, by the hash of their names */
} OutsideFile;

/* The part of the program that has no bitcode. */
typedef struct {
  Strings arguments;      /* for the link */
  Strings missing;        /* files that the original link had, and that are gone */
  Strings directories;    /* where the original link found shared libraries */
  Map needed;             /* symbols that it takes from the rest, by the hash of their names */
  uint64_t needed_key;    /* changes with `needed` */
  uint64_t key;           /* changes with the arguments and with the files' content */
  Vec(OutsideFile) files; /* not the C and C++ libraries */
} Outside;

typedef struct {
  char *name; /* as in a Site */
  char *path; /* where it was, from the root */
  Bytes content;
} SourceFile;

struct Program {
  char *name; /* as the user gave it */
  unsigned jobs;
  void (*notify)(const char *message);
  Strings keep;
  Cache *cache;

  Bytes own_frames; /* the record of a program that is a source file */
  Vec(Image) images;
  Vec(Unit) units; /* in the order of the link, within each image */
  Vec(Reserve) reserves;
  Vec(uint8_t *) taken_records; /* of their members; units point into these */
  Outside outside;

  bool has_sources;
  Vec(SourceFile) sources;
  Strings shared_names; /* each given to the compiler for more than one file */

  bool has_compiled; /* and has said so */
  uint64_t key;      /* of the bitcode */
  Bytes bitcode;
  Workspace workspace;
  LLVMModuleRef module;
  Sites *sites;

  const struct LabelRequest *request; /* both are NULL without labels */
  struct ProgramLabels *labels;
};

static inline uint64_t symbol_key(const char *name) {
  return hash_add_text(0, name);
}

/* The file to read for what the user called `name`, following a libtool wrapper to its program
 * and adding the directories that it would look for libraries in. The caller frees it. */
char *locate_program(const char *name, Strings *library_directories, Error *error);

/* Fills in the images, the units and the outside. */
bool load_program(Program *program, Error *error);

/* Each adds to the outside: what a link record names, a unit in assembly, a shared library. */
bool outside_add_link(Program *program, const Record *link, Image *image, Error *error);
bool outside_add_assembly(Program *program, const RecordFrame *frame, Error *error);
void outside_add_library(Program *program, const char *path, Binary library);

/* If the module loads libraries as it runs, adds to the needed symbols those that the executable
 * exports for them. Tells whether any is new. */
bool outside_add_plugins(Program *program);

/* Tells the user which calls lead out of sight. */
void outside_report(const Program *program);
void outside_free(Outside *outside);

/* Adds units from the reserves for what the module lacks, and tells whether it added any. */
bool reserve_take_members(Program *program);
void reserve_free(Program *program);

/* Reads the sources from the records, once. */
bool sources_load(Program *program, Error *error);
void sources_free(Program *program);

/* The text to compile for a unit: its record's, with the names and columns that sites will have. */
Bytes sources_unit_text(const Program *program, const Record *record);

/* Makes a unit in C++ compile the functions of std::string that it calls. */
void templates_bring_in(Bytes *text);

/* The normalised bitcode of one unit, from the cache or compiled. Needs the sources loaded. */
bool unit_bitcode(const Program *program, const Unit *unit, Bytes *bitcode, Error *error);

/* Its steps: without the program's labels, and from a given text. */
bool unit_plain_bitcode(const Program *program, const Record *record, Bytes *bitcode, Error *error);
bool unit_text_bitcode(const Program *program, const Record *record, Bytes *text, Bytes *bitcode,
                       Error *error);

/* Links the units' bitcode into the program's, and removes what the entry cannot reach. */
bool merge_units(Program *program, const Bytes *bitcodes, Error *error);

/* Leaves no ifunc in the module. */
void resolvers_defer(LLVMModuleRef module);

/* Makes constructors and destructors run. This comes last before code generation. */
void constructors_place(LLVMModuleRef module);

/* Adds the shims to a link, and has the program's reads go through them. */
void shims_add_to_link(const Program *program, Strings *command);

/* Has the executable take `name` for its argv[0]. Close `file` after the link. */
bool shims_add_name(const char *name, MemoryFile *file, Strings *command, Error *error);

/* Links a variant's object with its runtime and the outside. */
bool executable_link(const Program *program, const char *object, const char *runtime,
                     Bytes *executable, Error *error);

/* Rewrites the linker's message in `error` for the user. Returns false. */
bool executable_explain(const Program *program, Error *error);
