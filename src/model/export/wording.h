/* Sites, sides and probabilities in words. Each result is one line of UTF-8 with no control
 * characters, and belongs to the caller. */
#pragma once

#include "model/model.h"

/* Gives a source file's text by the name in a Site, or NULL. The text must outlive the Wording. */
typedef const Bytes *SourceReader(void *context, const char *file);

typedef struct Wording Wording;

Wording *wording_new(const Model *model, SourceReader *read, void *context);
void wording_free(Wording *wording);

/* The atom that site `number` tests, as the source spells it; "" if that is unknown. For an atom
 * inside a macro that is the macro's use, followed by the comparison, as in `IS_BLANK(c) [==
 * '\t']`. */
char *wording_condition(Wording *wording, uint32_t number);

/* "true", "false", "default" or "case 'a', 'b'". */
char *wording_side(const Model *model, uint32_t outcome);

/* "99.6%", "1 in 256" or "1 in 1.4e17". */
char *wording_odds(double log2_probability);
