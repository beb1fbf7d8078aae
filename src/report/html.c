/* The page is the document, the sources and a script that draws them (see page/). The user's text
 * is only ever in that data, and the script only ever makes text nodes of it. */
#include "report/parts.h"

#include "base/file.h"
#include "report/words.h"

extern const char page_style[], page_script[];

static const char head[] =
    "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta name=\"generator\" content=\"byway " BYWAY_VERSION "\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
    "<title>Coverage</title>\n";

/* Without a "<", nothing in the data can end its element. */
static int add_data(const char *piece, size_t size, void *page) {
  for (const char *sign; (sign = memchr(piece, '<', size));) {
    text_add_bytes(page, piece, (size_t)(sign - piece));
    text_add(page, "\\u003c");
    size -= (size_t)(sign + 1 - piece);
    piece = sign + 1;
  }
  text_add_bytes(page, piece, size);
  return 0;
}

static json_t *describe_measures(const Coverage *coverage) {
  static const char *const kinds[] = {[MEASURE_COUNT] = "count",
                                      [MEASURE_BITS] = "bits",
                                      [MEASURE_LOG2] = "log2",
                                      [MEASURE_SHARES] = "shares"};
  json_t *list = json_array();
  vec_each (measure, &coverage->measures)
    json_array_append_new(list, json_pack("{sssssssb}", "name", measure->name, "title",
                                          measure->title, "kind", kinds[measure->kind], "is_shown",
                                          coverage_shows(coverage, measure)));
  return list;
}

static json_t *describe_reasons(void) {
  json_t *titles = json_object();
  for (const Reason *const *reason = reasons; *reason; reason++)
    report_set(titles, (*reason)->name, json_string((*reason)->title));
  return titles;
}

static void add_previews(const json_t *paths, json_t *previews) {
  enum { PREVIEW_SIZE = 120 };
  each_item (path, paths) {
    Bytes content = {0};
    Text preview = {0};
    if (file_read(string_at(path, "input"), &content, &(Error){0})) {
      text_add_escaped(&preview, content.items, MIN(content.count, (size_t)PREVIEW_SIZE));
      report_set(previews, string_at(path, "input"),
                 json_pack("{ss}", "preview", preview.items ?: ""));
    }
    vec_free(&content);
    vec_free(&preview);
  }
}

/* The rarest side that is covered outside these functions, or SITES_NONE. */
static uint32_t find_rarest(const Coverage *coverage, const Map *functions) {
  uint32_t best = SITES_NONE;
  for (uint32_t side = 0; side < coverage->points.first_function; side++)
    if (coverage_counts_outcome(coverage, side) && coverage_hits(coverage, side) &&
        coverage->outcomes[side].rarity >
            (best == SITES_NONE ? 0 : coverage->outcomes[best].rarity) &&
        !map_find(functions, coverage_site_of(coverage, side)->function))
      best = side;
  return best;
}

/* The paths of a large program end before its set-up does. These show what is rare beyond that, one
 * for each function. */
static json_t *describe_rarest(const Coverage *coverage) {
  enum { SHOWN = 10 };
  json_t *list = json_array();
  Map functions = {0};
  for (uint32_t side;
       functions.count < SHOWN && (side = find_rarest(coverage, &functions)) != SITES_NONE;) {
    uint32_t input = hits_get(&coverage->point_hits, side, CORPUS_ALL).first;
    map_add(&functions, coverage_site_of(coverage, side)->function);
    json_array_append_new(list, json_pack("{sosfso}", "outcome", report_side(coverage, side),
                                          "bits", coverage->outcomes[side].rarity, "input",
                                          report_input(coverage, input)));
  }
  map_free(&functions);
  return list;
}

/* How the inputs that cover the listed paths and outcomes begin, by their names. */
static json_t *describe_previews(const json_t *document, const json_t *rarest) {
  json_t *previews = json_object();
  add_previews(rarest, previews);
  add_previews(json_object_get(document, "covered_paths"), previews);
  each_item (corpus, json_object_get(document, "corpora"))
    add_previews(json_object_get(corpus, "exclusive_paths"), previews);
  return previews;
}

bool report_write_html(const Coverage *coverage, json_t *document, const char *path, Error *error) {
  json_t *rarest = describe_rarest(coverage);
  json_t *data =
      json_pack("{sOsososososo}", "report", document, "rarest", rarest, "measures",
                describe_measures(coverage), "files", report_sources(coverage), "reasons",
                describe_reasons(), "previews", describe_previews(document, rarest));
  Text page = {0};
  text_add(&page, "%s<style>\n%s</style>\n</head>\n<body>\n", head, page_style);
  text_add(&page, "<noscript>This report needs JavaScript.</noscript>\n"
                  "<script id=\"data\" type=\"application/json\">");
  json_dump_callback(data, add_data, &page, JSON_COMPACT | JSON_REAL_PRECISION(8));
  text_add(&page, "</script>\n<script>\n'use strict';\n%s</script>\n</body>\n</html>\n",
           page_script);
  bool ok = file_write(path, page.items, page.count, error);
  json_decref(data);
  vec_free(&page);
  return ok;
}
