/* Says which bug a symptom shows.
 *
 * A *cause* is a line such as "heap-buffer-overflow in put at a.c:10, from read_name at a.c:31,
 * from main". The top frame always has its line. A caller has one if the frame below is a helper,
 * which most likely fails through what it was given; so bugs that share a helper stay apart.
 *
 * A *fingerprint* stands for the same frames by the text of their lines, not by their numbers. */
#pragma once

#include "crashes/symptom.h"
#include "program/program.h"

/* Fills in the symptom's frames, cause, fingerprint and identity, unless it has them. */
void cause_name(Symptom *symptom, Symbolizer *symbolizer, Program *program);

/* Whether two causes have one kind of fault in one function, whatever their lines and callers. */
bool cause_is_alike(const char *a, const char *b);

/* Whether they also have one line there. */
bool cause_has_same_place(const char *a, const char *b);

/* Without its files and lines: "heap-buffer-overflow in put, from read_name, from main". The lines
 * are added to `lines`. The caller frees it. */
char *cause_outline(const char *cause, Indices *lines);
