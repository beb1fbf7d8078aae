/* The test compares a digest of many bytes, which a trace showed or a library's function made. */
#include "blockers/reasons/shared.h"

#include <ctype.h>

/* Whether a word of the name, as in `zlib_crc32` or `MD5Update`, is that of a digest. */
static bool names_digest(const char *name) {
  static const char *const digests[] = {"crc", "adler", "checksum", "cksum", "digest", "md4",
                                        "md5", "sha",   "hmac",     "xxh",   "blake"};
  for (const char *word = name; *word; word++) {
    bool starts = word == name || !isalpha((unsigned char)word[-1]) ||
                  (isupper((unsigned char)*word) && islower((unsigned char)word[-1]));
    for (size_t i = 0; starts && i < COUNT_OF(digests); i++)
      if (strncasecmp(word, digests[i], strlen(digests[i])) == 0 &&
          !islower((unsigned char)word[strlen(digests[i])]))
        return true;
  }
  return false;
}

static bool holds(const Dossier *dossier) {
  return dossier->attack->has_digest || names_digest(unmodelled_function(dossier) ?: "");
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  text_add(&judgement->explanation, "It is behind a checksum");
  if (!dossier->attack->has_digest)
    text_add(&judgement->explanation, ", from %s()",
             judgement->external = unmodelled_function(dossier));
  text_add(&judgement->explanation, ", which a fuzzer's changes break.");
  text_add(&judgement->remedy, "Skip the check in fuzzing builds.");
}

const Reason reason_checksum = {"checksum", "behind a checksum", .holds = holds,
                                .explain = explain};
