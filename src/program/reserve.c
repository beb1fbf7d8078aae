/* Members of archives that the linker left out, and that byway's build needs. Unoptimised code can
 * call more than the user's did: a header may choose by __OPTIMIZE__, and the optimiser removes
 * calls that cannot happen. So byway takes members as a linker would, for their records. */
#include "program/internal.h"

typedef struct {
  Program *program;
  Map wanted; /* symbols that nothing defines, by the hash of their names */
  const Reserve *reserve;
  bool is_wanted; /* the member that is being looked at */
} Search;

static void want(Search *search, LLVMValueRef value) {
  if (!LLVMIsDeclaration(value) || LLVMGetLinkage(value) != LLVMExternalLinkage)
    return;
  uint64_t key = symbol_key(value_name(value));
  vec_each (file, &search->program->outside.files)
    if (map_find(&file->functions, key))
      return;
  *map_at(&search->wanted, key) = true;
}

static void look_at_symbol(void *context, const BinarySymbol *symbol) {
  Search *search = context;
  uint32_t *is_wanted =
      symbol->is_defined ? map_find(&search->wanted, symbol_key(symbol->name)) : NULL;
  if (is_wanted && *is_wanted) {
    search->is_wanted = true;
    *is_wanted = false; /* the first definition counts */
  }
}

static bool has_unit(const Program *program, const RecordFrame *frame) {
  vec_each (unit, &program->units)
    if (unit->frame.checksum == frame->checksum)
      return true;
  return false;
}

/* A member whose records cannot be read leaves its symbols missing, which the link reports. */
static void look_at_member(void *context, Binary member) {
  Search *search = context;
  Program *program = search->program;
  Binary records = binary_records(member);
  search->is_wanted = false;
  if (records.size)
    binary_each_symbol(member, look_at_symbol, search);
  if (!search->is_wanted)
    return;
  vec_push(&program->taken_records, memory_copy(records.data, records.size));
  RecordFrames frames = {0};
  record_split(vec_last(&program->taken_records), records.size, search->reserve->path, &frames,
               &(Error){0});
  vec_each (frame, &frames)
    if ((frame->kind == RECORD_C || frame->kind == RECORD_CXX) && !has_unit(program, frame))
      vec_push(&program->units, (Unit){*frame, search->reserve->image});
  vec_free(&frames);
}

bool reserve_take_members(Program *program) {
  size_t count = program->units.count;
  Search search = {.program = program};
  each_function (function, program->module)
    want(&search, function);
  for (LLVMValueRef variable = LLVMGetFirstGlobal(program->module); variable;
       variable = LLVMGetNextGlobal(variable))
    want(&search, variable);
  vec_each (reserve, &program->reserves) {
    Binary archive;
    search.reserve = reserve;
    if (binary_open(reserve->path, &archive, &(Error){0}))
      binary_each_member(archive, reserve->path, look_at_member, &search);
    else if (!strings_contain(&program->outside.missing, reserve->path))
      strings_add(&program->outside.missing, reserve->path);
    binary_close(&archive);
  }
  map_free(&search.wanted);
  return program->units.count > count;
}

void reserve_free(Program *program) {
  vec_each (reserve, &program->reserves)
    free(reserve->path);
  vec_free(&program->reserves);
  vec_each (records, &program->taken_records)
    free(*records);
  vec_free(&program->taken_records);
}
