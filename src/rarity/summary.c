#include "rarity/summary.h"

#include "rarity/display.h"

static void add_find(Text *text, const Sites *sites, const Witness *witness) {
  const Site *site = &sites->sites.items[sites->site_of_outcome.items[witness->outcome]];
  char *place = text_format("%s:%u in %s", site->file, site->line,
                            sites->functions.items[site->function].name);
  char *plain = text_printable(place);
  text_add(text, "  ");
  display_add_price(text, witness->price);
  text_add(text, " at %s\n", plain);
  display_add_witness(text, witness, 4);
  free(plain);
  free(place);
}

char *rarity_summary(Program *program, const Launch *launch, const char *folder, size_t count,
                     double seconds, Error *error) {
  InputFiles files = {0};
  Witnesses witnesses = {0};
  Rarity *rarity = NULL;
  RarityOptions options = {program, launch, seconds / 2, .corpus_seconds = seconds / 2};
  bool ok =
      inputs_find_for(launch->has_options, folder, launch->limits.max_size, NULL, &files, error) &&
      (rarity = rarity_new(options, &files, error)) &&
      rarity_rarest(rarity, count, &witnesses, error);
  Text text = {0};
  text_add(&text, "%s", "");
  vec_each (witness, &witnesses)
    add_find(&text, program_sites(program), witness);
  witnesses_free(&witnesses);
  rarity_free(rarity);
  inputs_free(&files);
  if (!ok)
    vec_free(&text);
  return text.items;
}
