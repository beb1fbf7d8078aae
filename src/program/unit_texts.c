#include "program/unit_texts.h"

#include "program/internal.h"

struct UnitTexts {
  Program *program;
  UnitText *of_unit;   /* each is made when first wanted */
  Map unit_of_content; /* by the hash of a source file, counted from 1 */
};

static uint64_t content_key(const Bytes *content) {
  return hash_bytes(content->items, content->count);
}

UnitTexts *unit_texts_new(Program *program) {
  UnitTexts *texts = memory_new(1, sizeof *texts);
  texts->program = program;
  texts->of_unit = memory_new(program->units.count + 1, sizeof(UnitText));
  for (uint32_t unit = (uint32_t)program->units.count; unit--;) {
    Record record = {0};
    if (record_unpack(&program->units.items[unit].frame, &record, &(Error){0}))
      vec_each (file, &record.files)
        *map_at(&texts->unit_of_content, content_key(&file->content)) = unit + 1;
    record_free(&record);
  }
  return texts;
}

void unit_texts_free(UnitTexts *texts) {
  if (!texts)
    return;
  for (size_t unit = 0; unit < texts->program->units.count; unit++) {
    vec_free(&texts->of_unit[unit].text);
    free(texts->of_unit[unit].directory);
  }
  free(texts->of_unit);
  map_free(&texts->unit_of_content);
  free(texts);
}

const UnitText *unit_texts_find(UnitTexts *texts, const char *file) {
  const Bytes *source = program_source(texts->program, file);
  uint32_t number = source ? map_get(&texts->unit_of_content, content_key(source)) : 0;
  if (!number)
    return NULL;
  UnitText *unit = &texts->of_unit[number - 1];
  Record record = {0};
  if (!unit->directory &&
      record_unpack(&texts->program->units.items[number - 1].frame, &record, &(Error){0}))
    *unit = (UnitText){sources_unit_text(texts->program, &record), text_copy(record.directory)};
  record_free(&record);
  return unit->directory ? unit : NULL;
}
