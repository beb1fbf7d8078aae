/* Puts frames into objects. The section is allocated and marked to be retained, which is what
 * lets it outlast both strip and --gc-sections. */
#pragma once

#include "record/binary.h"

#include <elf.h>

#if defined(__x86_64__)
#define EMBED_MACHINE EM_X86_64
#elif defined(__aarch64__)
#define EMBED_MACHINE EM_AARCH64
#else
#error "byway runs on x86-64 and AArch64"
#endif

/* Starts the name of a symbol in embed_as_assembly's text, by which bitcode shows its record. */
#define EMBED_MARK "__byway_record_"

/* Adds the section to an ELF object. False if that is not a sound object for this machine. */
bool embed_in_object(Bytes *object, const Bytes *frames);

/* An object that holds nothing else. */
Bytes embed_as_object(const Bytes *frames);

/* Directives that assemble to the section. The caller frees them. */
char *embed_as_assembly(const Bytes *frames);
