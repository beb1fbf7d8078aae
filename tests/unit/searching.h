/* The parts of a search that need no program, over the sites of traced.h. */
#pragma once

#include "search/feedback/feedback.h"
#include "traced.h"

typedef struct {
  Sites sites;
  Launch launch;
  Setting setting;
  Seeds *seeds;
  Reaching *reaching;
  Feedback *feedback;
} Searching;

/* `disabled` is as --disable takes it, or NULL. */
static inline void searching_begin(Searching *searching, const char *disabled) {
  Error error;
  *searching = (Searching){.sites = traced_sites(), .launch.limits.max_size = 4096};
  SearchOptions options = {.launch = &searching->launch, .repeatable = true};
  assert_true(!disabled || parts_parse(disabled, &options.disabled, &error));
  searching->setting = setting_new(&options, &searching->sites);
  const Setting *setting = &searching->setting;
  searching->seeds = seeds_new(NULL, setting->point_count, setting->is_branch);
  searching->reaching = reaching_new(setting, &error);
  searching->feedback = feedback_new(setting, searching->seeds, searching->reaching, &error);
  assert_non_null(searching->feedback);
}

static inline void searching_end(Searching *searching) {
  feedback_free(searching->feedback);
  reaching_free(searching->reaching);
  seeds_free(searching->seeds);
  setting_free(&searching->setting);
  traced_sites_free(&searching->sites);
}
