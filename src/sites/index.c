/* Numbers functions, sites and outcomes in the order in which the module lists them. */
#include "sites/rewrite.h"

#include "base/map.h"

#include <llvm-c/DebugInfo.h>

typedef struct SitesStorage {
  Map number_of;     /* a terminator or a function -> its number */
  Map text_of;       /* a string that LLVM owns -> its copy in `texts` */
  Vec(char *) texts; /* names of files and functions */
} SitesStorage;

static const char *keep_text(SitesStorage *storage, const char *text, size_t length) {
  if (!text || !length)
    return "";
  uint32_t *index = map_at(&storage->text_of, map_pointer_key(text));
  if (!*index) {
    vec_push(&storage->texts, memory_copy(text, length));
    *index = (uint32_t)storage->texts.count;
  }
  return storage->texts.items[*index - 1];
}

static const char *file_of(SitesStorage *storage, LLVMValueRef value) {
  unsigned length = 0;
  const char *file = LLVMGetDebugLocFilename(value, &length);
  return keep_text(storage, file, length);
}

/* Linking renames static functions that share a name, and C++ mangles, so ask the line tables. The
 * C API has no getter for a subprogram's name, which is its third operand. */
static const char *name_of(SitesStorage *storage, LLVMValueRef function) {
  enum { NAME_OPERAND = 2 };
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  if (subprogram) {
    LLVMValueRef node = LLVMMetadataAsValue(LLVMGetTypeContext(LLVMTypeOf(function)), subprogram);
    LLVMValueRef operand = LLVMGetOperand(node, NAME_OPERAND);
    unsigned length = 0;
    const char *name = operand ? LLVMGetMDString(operand, &length) : NULL;
    if (length)
      return keep_text(storage, name, length);
  }
  size_t length = 0;
  const char *name = LLVMGetValueName2(function, &length);
  return keep_text(storage, name, length);
}

static bool is_site(LLVMValueRef terminator, unsigned synthetic) {
  return (rewrite_is_conditional(terminator) || LLVMIsASwitchInst(terminator)) &&
         LLVMGetNumSuccessors(terminator) > 1 && !LLVMIsConstant(LLVMGetOperand(terminator, 0)) &&
         !LLVMGetMetadata(terminator, synthetic);
}

static const uint64_t *cases_of(LLVMValueRef terminator) {
  unsigned count = LLVMGetNumSuccessors(terminator) - 1;
  uint64_t *cases = memory_new(count, sizeof *cases);
  for (unsigned i = 0; i < count; i++)
    cases[i] = LLVMConstIntGetZExtValue(value_of_case(terminator, i + 1));
  return cases;
}

static bool is_label(LLVMValueRef terminator) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(terminator));
  return LLVMGetMetadata(terminator,
                         LLVMGetMDKindIDInContext(context, LABEL_METADATA, strlen(LABEL_METADATA)));
}

static void add_site(Sites *sites, LLVMValueRef terminator) {
  Site site = {
      .terminator = terminator,
      .function = (uint32_t)sites->functions.count,
      .first_outcome = (uint32_t)sites->site_of_outcome.count,
      .outcome_count = LLVMGetNumSuccessors(terminator),
      .is_switch = LLVMIsASwitchInst(terminator) != NULL,
      .is_label = is_label(terminator),
      .cases = LLVMIsASwitchInst(terminator) ? cases_of(terminator) : NULL,
      .file = file_of(sites->storage, terminator),
      .line = LLVMGetDebugLocLine(terminator),
      .column = LLVMGetDebugLocColumn(terminator),
  };
  uint32_t number = (uint32_t)sites->sites.count;
  for (uint32_t i = 0; i < site.outcome_count; i++)
    vec_push(&sites->site_of_outcome, number);
  *map_at(&sites->storage->number_of, map_pointer_key(terminator)) = number;
  vec_push(&sites->sites, site);
}

static void add_function(Sites *sites, LLVMValueRef value, unsigned synthetic) {
  SiteFunction function = {
      .value = value,
      .name = name_of(sites->storage, value),
      .file = file_of(sites->storage, value),
      .line = LLVMGetDebugLocLine(value),
      .first_site = (uint32_t)sites->sites.count,
      .first_outcome = (uint32_t)sites->site_of_outcome.count,
  };
  each_block (block, value) {
    if (is_site(LLVMGetBasicBlockTerminator(block), synthetic))
      add_site(sites, LLVMGetBasicBlockTerminator(block));
  }
  function.site_count = (uint32_t)sites->sites.count - function.first_site;
  function.outcome_count = (uint32_t)sites->site_of_outcome.count - function.first_outcome;
  *map_at(&sites->storage->number_of, map_pointer_key(value)) = (uint32_t)sites->functions.count;
  vec_push(&sites->functions, function);
}

Sites *sites_index(LLVMModuleRef module) {
  Sites *sites = memory_new(1, sizeof *sites);
  sites->storage = memory_new(1, sizeof *sites->storage);
  unsigned synthetic = LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), SYNTHETIC_METADATA,
                                                strlen(SYNTHETIC_METADATA));
  each_function (function, module) {
    if (LLVMGetFirstBasicBlock(function))
      add_function(sites, function, synthetic);
  }
  map_free(&sites->storage->text_of);
  return sites;
}

void sites_free(Sites *sites) {
  if (!sites)
    return;
  vec_each (site, &sites->sites)
    free((void *)site->cases);
  vec_each (text, &sites->storage->texts)
    free(*text);
  vec_free(&sites->storage->texts);
  map_free(&sites->storage->number_of);
  free(sites->storage);
  vec_free(&sites->sites);
  vec_free(&sites->functions);
  vec_free(&sites->site_of_outcome);
  free(sites);
}

static uint32_t number_of(const Sites *sites, LLVMValueRef value) {
  const uint32_t *number = map_find(&sites->storage->number_of, map_pointer_key(value));
  return number ? *number : SITES_NONE;
}

uint32_t sites_find(const Sites *sites, LLVMValueRef terminator) {
  return number_of(sites, terminator);
}

uint32_t sites_find_function(const Sites *sites, LLVMValueRef function) {
  return number_of(sites, function);
}

bool sites_function_is_named(const SiteFunction *function, const char *name) {
  return strcmp(function->name, name) == 0 || strcmp(value_name(function->value), name) == 0;
}
