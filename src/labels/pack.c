#include "labels/pack.h"

static void put_number(Bytes *bytes, uint64_t number) {
  vec_append(bytes, &number, sizeof number);
}

static void put_text(Bytes *bytes, const char *text) {
  vec_append(bytes, text, strlen(text) + 1);
}

void label_table_pack(const LabelTable *table, Bytes *bytes) {
  put_number(bytes, table->functions.count);
  vec_each (function, &table->functions) {
    put_text(bytes, function->name);
    put_text(bytes, function->file);
    put_number(bytes, function->line);
    put_text(bytes, function->skipped ?: "");
  }
  put_number(bytes, table->labels.count);
  vec_each (label, &table->labels) {
    vec_append(bytes, label, sizeof *label); /* its pointers are replaced on reading */
    put_text(bytes, label->file);
    put_text(bytes, label->function);
    put_text(bytes, label->predicate);
  }
}

static uint64_t take_number(const uint8_t **at) {
  uint64_t number;
  memcpy(&number, *at, sizeof number);
  *at += sizeof number;
  return number;
}

static const char *take_text(const uint8_t **at) {
  const char *text = (const char *)*at;
  *at += strlen(text) + 1;
  return text;
}

size_t label_table_unpack(LabelTable *table, const Bytes *bytes) {
  const uint8_t *at = bytes->items;
  for (uint64_t count = take_number(&at); count--;) {
    LabelFunction function = {.name = label_table_name(table, take_text(&at))};
    function.file = label_table_name(table, take_text(&at));
    function.line = (uint32_t)take_number(&at);
    const char *skipped = take_text(&at);
    function.skipped = *skipped ? label_table_name(table, skipped) : NULL;
    vec_push(&table->functions, function);
  }
  for (uint64_t count = take_number(&at); count--;) {
    Label label;
    memcpy(&label, at, sizeof label);
    at += sizeof label;
    label.file = label_table_name(table, take_text(&at));
    label.function = label_table_name(table, take_text(&at));
    label.predicate = text_copy(take_text(&at));
    *map_at(&table->index_by_key, label.key) = (uint32_t)table->labels.count;
    vec_push(&table->labels, label);
  }
  return (size_t)(at - bytes->items);
}
