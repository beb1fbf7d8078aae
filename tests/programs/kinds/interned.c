/* Names are interned, and then looked up in nested tables by the hash that their entries store. The
 * names are made at run time, so the program's texts do not give them away. */
#include "../depth/input.h"

typedef struct Symbol {
  struct Symbol *next;
  uint32_t hash;
  char text[24];
} Symbol;

typedef struct {
  struct {
    Symbol *name;
    void *value;
    long uses;
  } slots[32];
} Table;

static Symbol *symbols[64];

static Symbol *intern(const char *text, size_t length) {
  uint32_t hash = 5381;
  for (size_t i = 0; i < length; i++)
    hash = hash * 33 ^ (uint8_t)text[i];
  Symbol **link = &symbols[hash % 64];
  while (*link && ((*link)->hash != hash || strncmp((*link)->text, text, length)))
    link = &(*link)->next;
  if (!*link) {
    *link = calloc(1, sizeof **link);
    (*link)->hash = hash;
    memcpy((*link)->text, text, length < 23 ? length : 23);
  }
  return *link;
}

static void **slot_of(Table *table, Symbol *name) {
  unsigned at = name->hash & 31;
  while (table->slots[at].name && table->slots[at].name != name)
    at = (at + 1) & 31;
  table->slots[at].name = name;
  return &table->slots[at].value;
}

static Symbol *make_name(unsigned number) {
  char text[8];
  for (int i = 0; i < 8; i++)
    text[i] = (char)('a' + (number = number * 1103515245 + 12345) % 65521 % 26);
  return intern(text, sizeof text);
}

int main(int argc, char **argv) {
  static Table globals, modules[4];
  static int functions[4][6];
  for (unsigned module = 0; module < 4; module++) {
    *slot_of(&globals, make_name(module)) = &modules[module];
    for (unsigned i = 0; i < 6; i++)
      *slot_of(&modules[module], make_name(100 + 10 * module + i)) = &functions[module][i];
  }
  read_input(argv);
  char *text = (char *)input, *dot = strchr(text, '.');
  if (!dot)
    return refuse("expected a dot");
  Symbol *first = intern(text, (size_t)(dot - text)), *second = intern(dot + 1, strlen(dot + 1));
  Table *module = *slot_of(&globals, first);
  if (!module)
    return refuse("unknown module");
  return *slot_of(module, second) == &functions[2][4] ? 42 : 0;
}
