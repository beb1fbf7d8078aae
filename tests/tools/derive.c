/* derive PROGRAM [FUNCTION]...: opens a program as byway's commands do, keeping the functions, and
 * builds two variants with no instrumentation, which must behave as the program does. Prints what
 * it found as JSON. */
#include "base/json.h"
#include "program/program.h"

#include <stdio.h>

static const Variant plain = {.name = "plain"};
static const Variant optimised = {.name = "optimised", .passes = "default<O2>", .level = 2};

static void notify(const char *message) {
  fprintf(stderr, "%s\n", message);
}

static json_t *describe_functions(Program *program) {
  json_t *functions = json_array();
  const Sites *sites = program_sites(program);
  vec_each (function, &sites->functions) {
    json_t *places = json_array();
    for (uint32_t index = 0; index < function->site_count; index++) {
      const Site *site = &sites->sites.items[function->first_site + index];
      json_array_append_new(places, json_sprintf("%u:%u", site->line, site->column));
    }
    json_array_append_new(functions, json_pack("{s:o, s:o, s:o}", "name", json_text(function->name),
                                               "file", json_text(function->file), "sites", places));
  }
  return functions;
}

static json_t *describe_sources(Program *program) {
  json_t *sources = json_object();
  vec_each (function, &program_sites(program)->functions) {
    const Bytes *source = program_source(program, function->file);
    if (source && !json_object_get(sources, function->file))
      json_object_set_new(sources, function->file, json_text((const char *)source->items));
  }
  return sources;
}

int main(int argc, char **argv) {
  if (argc < 2)
    return 2;
  Error error;
  Strings paths = {0};
  ProgramOptions options = {.notify = notify, .keep = (const char *const *)argv + 2};
  Program *program = program_open(argv[1], &options, &error);
  bool ok = program &&
            (program_is_harness(program) ||
             program_build(program, (const Variant *[]){&plain, &optimised}, 2, &paths, &error));
  if (ok)
    json_print(json_pack("{s:b, s:o, s:o, s:o}", "harness", program_is_harness(program), "variants",
                         json_texts(&paths), "functions", describe_functions(program), "sources",
                         describe_sources(program)));
  else
    error_print(&error, "derive");
  strings_free(&paths);
  program_close(program);
  return !ok;
}
