/* Edits to a command, which is a list of words. */
#pragma once

#include "search/core/words.h"
#include "search/options/catalog.h"

/* What edits draw from. */
typedef struct {
  Catalog *catalog;
  Words *words;
  Random *random;
  bool has_file; /* the input is one, and so can be an option's value too */
} Editing;

/* Adds a phrase, mostly in the place of one with the same name. */
void edits_add_phrase(const Editing *editing, Strings *command, const Strings *phrase);

/* Each of these may leave the command as it is. */
void edits_add_any(const Editing *editing, Strings *command);
void edits_add_partner(const Editing *editing, Strings *command);
void edits_drop_phrase(const Editing *editing, Strings *command);
void edits_change_value(const Editing *editing, Strings *command);
