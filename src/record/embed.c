/* A section is added by appending its content, a longer table of names and a longer table of
 * sections. Nothing that the compiler wrote moves, so no index or offset needs mending. */
#include "record/embed.h"

#include "base/hash.h"
#include "record/record.h"

#include <inttypes.h>

typedef Vec(Elf64_Shdr) Sections;

static bool holds(const Bytes *object, uint64_t offset, uint64_t count, size_t item_size) {
  return offset <= object->count && count <= (object->count - offset) / item_size;
}

/* Counts that do not fit the file's header are kept in section 0. */
static bool read_sections(const Bytes *object, const Elf64_Ehdr *header, Sections *sections,
                          size_t *names) {
  Elf64_Shdr first;
  if (!header->e_shoff || !holds(object, header->e_shoff, 1, sizeof first))
    return false;
  memcpy(&first, object->items + header->e_shoff, sizeof first);
  size_t count = header->e_shnum ?: first.sh_size;
  *names = header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx;
  if (*names >= count || !holds(object, header->e_shoff, count, sizeof first))
    return false;
  vec_append(sections, object->items + header->e_shoff, count);
  return holds(object, sections->items[*names].sh_offset, sections->items[*names].sh_size, 1);
}

static void write_sections(Bytes *object, Elf64_Ehdr *header, Sections *sections) {
  size_t aligned = (object->count + 7) & ~(size_t)7;
  vec_resize(object, aligned);
  header->e_shoff = aligned;
  header->e_shnum = sections->count < SHN_LORESERVE ? sections->count : 0;
  sections->items[0].sh_size = header->e_shnum ? 0 : sections->count;
  vec_append(object, sections->items, sections->count * sizeof *sections->items);
  memcpy(object->items, header, sizeof *header);
}

/* Moves the table of names to the end of the object, adds `name`, and returns its offset. */
static uint32_t add_name(Bytes *object, Elf64_Shdr *names, const char *name) {
  size_t start = object->count, old_size = names->sh_size;
  vec_reserve(object, start + old_size);
  vec_append(object, object->items + names->sh_offset, old_size);
  vec_append(object, name, strlen(name) + 1);
  names->sh_offset = start;
  names->sh_size = object->count - start;
  return (uint32_t)old_size;
}

static bool add_section(Bytes *object, const char *name, uint64_t flags, const Bytes *content) {
  Elf64_Ehdr header;
  memcpy(&header, object->items, sizeof header);
  Sections sections = {0};
  size_t names;
  bool ok = read_sections(object, &header, &sections, &names);
  if (ok) {
    uint32_t name_offset = add_name(object, &sections.items[names], name);
    vec_push(&sections, (Elf64_Shdr){.sh_name = name_offset,
                                     .sh_type = SHT_PROGBITS,
                                     .sh_flags = flags,
                                     .sh_offset = object->count,
                                     .sh_size = content->count,
                                     .sh_addralign = 1});
    vec_append(object, content->items, content->count);
    header.e_ident[EI_OSABI] = ELFOSABI_GNU; /* or GNU ld ignores SHF_GNU_RETAIN */
    write_sections(object, &header, &sections);
  }
  vec_free(&sections);
  return ok;
}

bool embed_in_object(Bytes *object, const Bytes *frames) {
  return binary_kind((Binary){object->items, object->count}) == BINARY_OBJECT &&
         add_section(object, RECORD_SECTION, SHF_ALLOC | SHF_GNU_RETAIN, frames);
}

Bytes embed_as_object(const Bytes *frames) {
  static const char names[] = "\0.shstrtab";
  Elf64_Ehdr header = {
      .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
      .e_type = ET_REL,
      .e_machine = EMBED_MACHINE,
      .e_version = EV_CURRENT,
      .e_ehsize = sizeof header,
      .e_shentsize = sizeof(Elf64_Shdr),
      .e_shstrndx = 1,
  };
  Elf64_Shdr table[] = {
      {0},
      {.sh_name = 1, .sh_type = SHT_STRTAB, .sh_offset = sizeof header, .sh_size = sizeof names},
  };
  Bytes object = {0};
  vec_append(&object, &header, sizeof header);
  vec_append(&object, names, sizeof names);
  write_sections(&object, &header, &(Sections){.items = table, .count = COUNT_OF(table)});
  add_section(&object, ".note.GNU-stack", 0, &(Bytes){0}); /* or the stack becomes executable */
  embed_in_object(&object, frames);
  return object;
}

char *embed_as_assembly(const Bytes *frames) {
  Text text = {0};
  text_add(&text, ".pushsection " RECORD_SECTION ",\"aR\",%%progbits\n");
  text_add(&text, EMBED_MARK "%016" PRIx64 ":\n.ascii \"",
           hash_bytes(frames->items, frames->count));
  vec_each (byte, frames) {
    char octal[] = {'\\', '0' + (*byte >> 6), '0' + (*byte >> 3 & 7), '0' + (*byte & 7)};
    text_add_bytes(&text, octal, sizeof octal);
  }
  text_add(&text, "\"\n.popsection\n");
  return text_take(&text);
}
