/* The definitions of macros in some files, whatever #if they are under. */
#pragma once

#include "base/map.h"
#include "spelling/words.h"

typedef struct {
  char *name;
  bool has_parameters;
  Stretch parameters, body;
  uint32_t previous; /* the definition before it with the same name, counted from 1 */
} Macro;

/* Zeroed at first. */
typedef struct {
  Vec(Macro) all;
  Map last_of_name; /* counted from 1 */
} Macros;

/* The directives, from words_read_source, must outlive the macros. */
void macros_add(Macros *macros, const Words *directives);
void macros_free(Macros *macros);

/* The last definition of the word; or, given one, the definition before that. NULL if none. */
const Macro *macros_find(const Macros *macros, const Word *name, const Macro *after);

typedef Vec(Stretch) Stretches;

/* Of a use, which is a name and any arguments. Free the result. */
Stretches macro_arguments(Stretch use);

/* The body with the use's arguments, unexpanded, in place of the parameters. */
Words macro_substitute(const Macro *macro, Stretch use);
