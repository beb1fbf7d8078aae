/* Walks archives. libelf does not read thin ones, which Meson makes by default. */
#include "record/binary.h"

#include "base/file.h"

#include <ar.h>
#include <ctype.h>

static size_t decimal(const char *digits, size_t width) {
  size_t number = 0;
  for (; width-- && isdigit((unsigned char)*digits); digits++)
    number = number * 10 + (size_t)(*digits - '0');
  return number;
}

/* A thin archive's member is a file, named in the table of long names relative to the archive. */
static void visit_thin_member(const struct ar_hdr *header, Binary names, const char *archive,
                              MemberVisitor *visit, void *context) {
  size_t start = decimal(header->ar_name + 1, sizeof header->ar_name - 1);
  const uint8_t *end =
      start < names.size ? memmem(names.data + start, names.size - start, "/\n", 2) : NULL;
  if (!end)
    return;
  char *name = memory_copy(names.data + start, (size_t)(end - names.data) - start);
  char *directory = file_directory(archive);
  char *path = file_resolve(directory, name);
  Binary member;
  if (binary_open(path, &member, &(Error){0}))
    visit(context, member);
  binary_close(&member);
  free(path);
  free(directory);
  free(name);
}

/* Members are aligned to two bytes only, and ELF's tables need eight. */
static void visit_copy(Binary member, MemberVisitor *visit, void *context) {
  uint8_t *copy = memory_copy(member.data, member.size);
  visit(context, (Binary){copy, member.size});
  free(copy);
}

void binary_each_member(Binary binary, const char *path, MemberVisitor *visit, void *context) {
  if (binary_kind(binary) != BINARY_ARCHIVE) {
    visit(context, binary);
    return;
  }
  bool thin = memcmp(binary.data, ARMAG, SARMAG) != 0;
  Binary names = {0};
  for (size_t at = SARMAG; at + sizeof(struct ar_hdr) <= binary.size;) {
    const struct ar_hdr *header = (const struct ar_hdr *)(binary.data + at);
    at += sizeof *header;
    bool is_table = header->ar_name[0] == '/' && !isdigit((unsigned char)header->ar_name[1]);
    if (thin && !is_table) {
      visit_thin_member(header, names, path, visit, context);
      continue;
    }
    Binary content = {binary.data + at, decimal(header->ar_size, sizeof header->ar_size)};
    if (content.size > binary.size - at)
      return;
    if (!is_table)
      visit_copy(content, visit, context);
    else if (header->ar_name[1] == '/')
      names = content;
    at += content.size + content.size % 2;
  }
}
