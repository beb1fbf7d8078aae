/* Witnesses for people and for JSON. */
#pragma once

#include "base/json.h"
#include "rarity/rarity.h"

/* Adds "41 bits", and the weight too if repeats make it much less. */
void display_add_price(Text *text, Price price);

/* Adds bytes with \n, \t, \r and \xNN for those that do not print. A backslash is doubled only
 * where it could be taken for the start of one of those. */
void display_add_bytes(Text *text, const uint8_t *bytes, size_t size);

/* Adds the witness likewise, and below it a line that has ^ under each byte that is fixed, or
 * nearly so, and ~ under each that has some choice. It wraps long witnesses, and shortens stretches
 * that are free or that repeat. Each line starts with `indent` spaces. */
void display_add_witness(Text *text, const Witness *witness, int indent);

/* Adds the site's line of source, or the part of a long one around the site, and below it a line
 * that points to the site with `note`. */
void display_add_source(Text *text, Program *program, const Site *site, const char *note,
                        int indent);

/* An object with `size`, `hex`, `preview` and `byte_bits`, and with `options` if it has any. */
json_t *display_witness_json(const Witness *witness);
