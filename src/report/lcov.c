/* lcov's tracefile. Where that has how often something ran, this has how many inputs reached it. */
#include "report/report.h"

#include "base/file.h"
#include "base/hash.h"

typedef struct {
  uint32_t found, hit;
} Totals;

static uint32_t count(Totals *totals, uint32_t hits) {
  totals->found++;
  totals->hit += hits > 0;
  return hits;
}

/* The format has no escapes, so what would end the field is replaced. */
static void add_field(Text *text, const char *field, const char *forbidden) {
  for (; *field; field++)
    text_add(text, "%c", strchr(forbidden, *field) ? '_' : *field);
  text_add(text, "\n");
}

typedef struct {
  const SiteFunction *function;
  uint32_t hits;
} Named;

/* genhtml wants a function to start on a line that counts. That of its brace does, as for llvm-cov,
 * but that of its name may not. */
static uint32_t first_line(const Coverage *coverage, const Listing *source, uint32_t name_line) {
  for (uint32_t number = name_line; number < source->lines.count; number++)
    if (coverage_line_point(coverage, source, number) != POINTS_NONE)
      return number;
  return name_line;
}

/* lcov knows a function by its name, which the copies of a header's function share. */
static void add_functions(const Coverage *coverage, const Listing *source, Text *text) {
  Vec(Named) functions = {0};
  Map number_of_name = {0};
  for (uint32_t i = 0; i < coverage->sites->functions.count; i++) {
    const SiteFunction *function = &coverage->sites->functions.items[i];
    if (!function->line || strcmp(function->file, source->name) != 0 ||
        !coverage_counts_function(coverage, i))
      continue;
    uint32_t *number = map_at(&number_of_name, hash_text(function->name));
    *number = *number ?: (uint32_t)functions.count + 1;
    vec_resize(&functions, MAX(functions.count, *number));
    Named *named = &functions.items[*number - 1];
    named->function = function;
    named->hits = MAX(named->hits, coverage_hits(coverage, coverage->points.first_function + i));
  }
  Totals totals = {0};
  vec_each (named, &functions) {
    text_add(text, "FN:%u,", first_line(coverage, source, named->function->line));
    add_field(text, named->function->name, ",\r\n");
    text_add(text, "FNDA:%u,", count(&totals, named->hits));
    add_field(text, named->function->name, ",\r\n");
  }
  text_add(text, "FNF:%u\nFNH:%u\n", totals.found, totals.hit);
  vec_free(&functions);
  map_free(&number_of_name);
}

static void add_site(const Coverage *coverage, const Site *site, uint32_t block, Totals *totals,
                     Text *text) {
  bool has_run = false;
  for (uint32_t i = 0; i < site->outcome_count; i++)
    has_run |= coverage_hits(coverage, site->first_outcome + i) > 0;
  for (uint32_t i = 0; i < site->outcome_count; i++) {
    if (!coverage_counts_outcome(coverage, site->first_outcome + i))
      continue;
    uint32_t hits = count(totals, coverage_hits(coverage, site->first_outcome + i));
    text_add(text, "BRDA:%u,%u,%u,", site->line, block, i);
    if (has_run)
      text_add(text, "%u\n", hits);
    else
      text_add(text, "-\n");
  }
}

static void add_branches(const Coverage *coverage, const Listing *source, Text *text) {
  Totals totals = {0};
  Map sites_on_line = {0};
  vec_each (site, &coverage->sites->sites)
    if (site->line && strcmp(site->file, source->name) == 0)
      add_site(coverage, site, (*map_at(&sites_on_line, site->line))++, &totals, text);
  text_add(text, "BRF:%u\nBRH:%u\n", totals.found, totals.hit);
  map_free(&sites_on_line);
}

static void add_source(const Coverage *coverage, const Listing *source, Text *text) {
  Text lines = {0};
  Totals totals = {0};
  for (uint32_t number = 1; number < source->lines.count; number++) {
    uint32_t point = coverage_line_point(coverage, source, number);
    if (point != POINTS_NONE)
      text_add(&lines, "DA:%u,%u\n", number, count(&totals, coverage_hits(coverage, point)));
  }
  if (totals.found) {
    text_add(text, "TN:\nSF:");
    add_field(text, source->path ?: source->name, "\r\n");
    add_functions(coverage, source, text);
    add_branches(coverage, source, text);
    text_add(text, "%sLF:%u\nLH:%u\nend_of_record\n", lines.items, totals.found, totals.hit);
  }
  vec_free(&lines);
}

bool report_write_lcov(const Coverage *coverage, const char *path, Error *error) {
  Text text = {0};
  vec_each (source, &coverage->sources)
    add_source(coverage, source, &text);
  bool ok = file_write(path, text.items ?: "", text.count, error);
  vec_free(&text);
  return ok;
}
