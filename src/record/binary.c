/* ELF files, through libelf. */
#include "record/binary.h"

#include "record/embed.h"
#include "record/record.h"

#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool binary_open(const char *path, Binary *binary, Error *error) {
  *binary = (Binary){0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  bool ok = descriptor >= 0 && fstat(descriptor, &status) == 0;
  if (ok && !S_ISREG(status.st_mode)) {
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    ok = false;
  }
  if (ok && status.st_size) {
    /* Writable, as libelf may convert in place; the file does not change. */
    void *data = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    ok = data != MAP_FAILED;
    if (ok)
      *binary = (Binary){data, status.st_size};
  }
  if (!ok)
    error_system(error, "cannot read '%s'", path);
  if (descriptor >= 0)
    close(descriptor);
  return ok;
}

void binary_close(Binary *binary) {
  if (binary->size)
    munmap((void *)binary->data, binary->size);
  *binary = (Binary){0};
}

static bool starts_with(Binary binary, const char *magic) {
  return binary.size >= strlen(magic) && memcmp(binary.data, magic, strlen(magic)) == 0;
}

BinaryKind binary_kind(Binary binary) {
  if (starts_with(binary, "#!"))
    return BINARY_SCRIPT;
  if (starts_with(binary, ARMAG) || starts_with(binary, "!<thin>\n"))
    return BINARY_ARCHIVE;
  if (starts_with(binary, "BC\xc0\xde"))
    return BINARY_BITCODE;
  Elf64_Ehdr header;
  if (!starts_with(binary, ELFMAG) || binary.size < sizeof header)
    return BINARY_OTHER;
  memcpy(&header, binary.data, sizeof header);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EMBED_MACHINE)
    return BINARY_FOREIGN;
  if (header.e_shoff > binary.size ||
      header.e_shnum > (binary.size - header.e_shoff) / sizeof(Elf64_Shdr))
    return BINARY_CUT;
  return header.e_type == ET_REL ? BINARY_OBJECT : BINARY_LINKED;
}

/* NULL if it is not ELF for this machine, which every function of libelf accepts. */
static Elf *begin(Binary binary) {
  BinaryKind kind = binary_kind(binary);
  elf_version(EV_CURRENT);
  return kind == BINARY_OBJECT || kind == BINARY_LINKED
             ? elf_memory((char *)binary.data, binary.size)
             : NULL;
}

static Binary slice(Binary binary, uint64_t offset, uint64_t size) {
  bool inside = offset <= binary.size && size <= binary.size - offset;
  return inside ? (Binary){binary.data + offset, size} : (Binary){0};
}

Binary binary_records(Binary binary) {
  Elf *elf = begin(binary);
  Binary records = {0};
  size_t names;
  GElf_Shdr header;
  if (elf_getshdrstrndx(elf, &names) == 0)
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
      if (gelf_getshdr(section, &header) && header.sh_type == SHT_PROGBITS &&
          strcmp(elf_strptr(elf, names, header.sh_name) ?: "", RECORD_SECTION) == 0)
        records = slice(binary, header.sh_offset, header.sh_size);
  elf_end(elf);
  return records;
}

bool binary_is_recorded(Binary binary) {
  if (binary_kind(binary) == BINARY_BITCODE)
    return memmem(binary.data, binary.size, EMBED_MARK, strlen(EMBED_MARK));
  return binary_records(binary).size;
}

char *binary_interpreter(Binary binary) {
  Elf *elf = begin(binary);
  Binary path = {0};
  GElf_Phdr header;
  for (int index = 0; gelf_getphdr(elf, index, &header); index++)
    if (header.p_type == PT_INTERP)
      path = slice(binary, header.p_offset, header.p_filesz);
  elf_end(elf);
  return path.size ? memory_copy(path.data, path.size) : NULL;
}

/* The first section of a type, with `*strings` set to the index of its string table. */
static Elf_Data *find_table(Elf *elf, uint32_t type, size_t *strings) {
  GElf_Shdr header;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, &header) && header.sh_type == type) {
      *strings = header.sh_link;
      return elf_getdata(section, NULL);
    }
  return NULL;
}

void binary_needed(Binary binary, Strings *names) {
  Elf *elf = begin(binary);
  size_t strings = 0;
  Elf_Data *table = find_table(elf, SHT_DYNAMIC, &strings);
  GElf_Dyn entry;
  for (int index = 0; gelf_getdyn(table, index, &entry); index++) {
    const char *name = entry.d_tag == DT_NEEDED ? elf_strptr(elf, strings, entry.d_un.d_val) : NULL;
    if (name)
      strings_add(names, name);
  }
  elf_end(elf);
}

void binary_each_symbol(Binary binary, SymbolVisitor *visit, void *context) {
  Elf *elf = begin(binary);
  size_t strings = 0;
  Elf_Data *table =
      find_table(elf, binary_kind(binary) == BINARY_OBJECT ? SHT_SYMTAB : SHT_DYNSYM, &strings);
  GElf_Sym symbol;
  for (int index = 0; gelf_getsym(table, index, &symbol); index++) {
    const char *name = elf_strptr(elf, strings, symbol.st_name);
    int type = GELF_ST_TYPE(symbol.st_info);
    if (name && GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
      visit(context, &(BinarySymbol){.name = name,
                                     .is_defined = symbol.st_shndx != SHN_UNDEF,
                                     .is_function = type == STT_FUNC || type == STT_GNU_IFUNC});
  }
  elf_end(elf);
}
