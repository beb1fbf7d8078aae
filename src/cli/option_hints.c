#include "cli/option_hints.h"

#include "base/file.h"
#include "cli/options.h"

typedef struct {
  const char *theirs; /* libFuzzer's flags end with their = */
  const char *ours;   /* NULL if there is none */
  const char *note;   /* why there is none, or how ours differs */
  unsigned scale;     /* of our unit to theirs; 0 if they are the same */
} Hint;

#define ALWAYS_SOLVES "byway always follows and solves comparisons."
#define NEEDS_RECORDS "byway works from source: build the program with CC=byway-cc."
#define STARTS_WORKERS .ours = "-j", .note = "One byway starts all of its workers."

static const Hint hints[] = {
    {"-max_total_time=", .ours = "--time"},
    {"-runs=", .ours = "--runs"},
    {"-seed=", .ours = "--seed"},
    {"-max_len=", .ours = "--max-size"},
    {"-dict=", .ours = "-x"},
    {"-timeout=", .ours = "-t", .note = "It counts milliseconds.", .scale = 1000},
    {"-rss_limit_mb=", .ours = "-m"},
    {"-malloc_limit_mb=", .ours = "-m"},
    {"-jobs=", .ours = "-j"},
    {"-workers=", .ours = "-j"},
    {"-fork=", .ours = "-j"},
    {"-seed_inputs=", .ours = "-i"},
    {"-focus_function=", .ours = "--target"},
    {"-artifact_prefix=", .ours = "-o", .note = "Crashes go to the folder crashes in it."},
    {"-exact_artifact_path=", .note = "Crashes go to the folder crashes in the output folder, -o."},
    {"-merge=", .note = "'byway seeds -i CORPUS' writes only the inputs that add to a corpus."},
    {"-print_coverage=", .note = "'byway cov -i CORPUS' shows what a corpus covers."},
    {"-print_final_stats=", .note = "byway always ends with its figures; --json has them as data."},
    {"-close_fd_mask=", .note = "byway always hides the program's output."},
    {"-ignore_crashes=", .note = "A crash never stops byway."},
    {"-ignore_timeouts=", .note = "A hang never stops byway."},
    {"-use_value_profile=", .note = ALWAYS_SOLVES},
    {"-use_cmp=", .note = ALWAYS_SOLVES},
    {"-help=", .note = "byway's is --help."},
    {"-s", .ours = "--seed"},
    {"-E", .ours = "--runs"},
    {"-G", .ours = "--max-size"},
    {"-F", .ours = "-i"},
    {"-M", STARTS_WORKERS},
    {"-S", STARTS_WORKERS},
    {"-f",
     .note = "@@ among the program's arguments stands for the input file; -e sets its ending."},
    {"-c", .note = ALWAYS_SOLVES " It needs no second build."},
    {"-l", .note = ALWAYS_SOLVES},
    {"-b", .note = "To choose cores, run byway under taskset."},
    {"-Q", .note = NEEDS_RECORDS},
    {"-O", .note = NEEDS_RECORDS},
    {"-U", .note = NEEDS_RECORDS},
    {"-n", .note = NEEDS_RECORDS},
};

/* The other letters that afl-fuzz takes. */
static const char afl_letters[] = "pgDdLZNTICWXY";

static const Hint *find_hint(const char *word) {
  for (const Hint *hint = hints; hint < hints + COUNT_OF(hints); hint++) {
    bool takes_value = text_ends_with(hint->theirs, "=");
    const char *single = word + (takes_value && word[1] == '-');
    if (takes_value ? text_starts_with(single, hint->theirs) : !strcmp(word, hint->theirs))
      return hint;
  }
  return NULL;
}

static bool has_libfuzzer_form(const char *word) {
  size_t length = strspn(word + 1, "abcdefghijklmnopqrstuvwxyz_");
  return word[0] == '-' && length > 1 && word[1 + length] == '=';
}

/* Whether the command has the option spelt "-x" or "--name". */
static bool has_option(const CliCommand *command, const char *spelling) {
  Options options = options_documented(command);
  bool found = false;
  vec_each (option, &options)
    found |= spelling[1] == '-' ? !strcmp(option->name, spelling + 2)
                                : spelling[1] && option->letter == spelling[1] && !spelling[2];
  vec_free(&options);
  return found;
}

static char *respell(const Hint *hint, const char *word, const char *next) {
  const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : hint->note ? "N" : next ?: "N";
  Text text = {0};
  text_add(&text, "%s ", hint->ours);
  if (hint->scale)
    text_add(&text, "%.0f", strtod(value, NULL) * hint->scale);
  else
    text_add_shell_word(&text, value);
  return text_take(&text);
}

static bool explain_foreign(const CliCommand *command, const char *word, const char *next,
                            Error *error) {
  const Hint *hint = find_hint(word);
  if (!hint && !has_libfuzzer_form(word) && (word[2] || !strchr(afl_letters, word[1])))
    return false;
  error_set(error, "'%s' is a flag of %s", word, strchr(word, '=') ? "libFuzzer" : "AFL++");
  if (hint && hint->ours && has_option(command, hint->ours)) {
    char *ours = respell(hint, word, next);
    error_hint(error, "byway spells it: %s", ours);
    free(ours);
  } else if (!hint || hint->ours) {
    error_hint(error, "'byway %s' has nothing like it.", command->name);
    hint = NULL;
  }
  if (hint && hint->note)
    error_hint(error, "%s", hint->note);
  if (!(hint && hint->ours) && has_option(command, "--engine-arg"))
    error_hint(error, "To hand it to the fuzzer: --engine-arg=%s", word);
  return true;
}

/* How many letters must be added, dropped or changed to turn one word into the other. */
static size_t edit_distance(const char *from, const char *to) {
  size_t width = strlen(to), *row = memory_new(width + 1, sizeof *row);
  for (size_t column = 0; column <= width; column++)
    row[column] = column;
  for (; *from; from++) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column <= width; column++) {
      size_t changed = diagonal + (*from != to[column - 1]);
      diagonal = row[column];
      row[column] = MIN(changed, MIN(row[column - 1], row[column]) + 1);
    }
  }
  size_t distance = row[width];
  free(row);
  return distance;
}

typedef struct {
  const char *typed, *name;
  size_t distance;
} Nearest;

/* A name counts if it is at most two slips away. Cutting a word short, or running on, is one. */
static void consider(Nearest *nearest, const char *name) {
  const char *typed = nearest->typed;
  size_t shorter = MIN(strlen(typed), strlen(name));
  size_t distance = strncmp(typed, name, shorter) == 0 ? 1 : edit_distance(typed, name);
  bool is_near = shorter >= 3 && distance <= 1 + (shorter > 3);
  if (is_near && (!nearest->name || distance < nearest->distance))
    *nearest = (Nearest){typed, name, distance};
}

static bool name_other_commands(const char *spelling, Error *error) {
  Text names = {0};
  for (const CliCommand *const *command = cli_commands; *command; command++)
    if (has_option(*command, spelling))
      text_add(&names, "%s'byway %s'", names.count ? ", " : "", (*command)->name);
  bool found = names.count;
  if (found)
    error_hint(error, "It is an option of %s.", names.items);
  vec_free(&names);
  return found;
}

static bool name_nearest_option(const CliCommand *command, const char *typed, Error *error) {
  Options options = options_documented(command);
  Nearest nearest = {.typed = typed};
  vec_each (option, &options)
    consider(&nearest, option->name);
  vec_free(&options);
  if (nearest.name)
    error_hint(error, "Did you mean --%s?", nearest.name);
  return nearest.name;
}

bool option_hints_explain_option(const CliCommand *command, const char *word, const char *next,
                                 Error *error) {
  char *spelling = memory_copy(word, strcspn(word, "="));
  char *doubled = text_format("-%s", spelling);
  bool lacks_dash = !find_hint(word) && has_option(command, doubled);
  bool takes_program = strstr(command->operands, "PROGRAM");
  if (lacks_dash || !takes_program || !explain_foreign(command, word, next, error)) {
    error_set(error, "unknown option '%s'", word);
    if (!name_other_commands(spelling, error) &&
        !name_nearest_option(command, spelling + strspn(spelling, "-"), error) &&
        strstr(command->operands, "--"))
      error_hint(error, takes_program
                            ? "If it is meant for the program, put -- before the program's name."
                            : "If it is meant for the compiler, put it after --.");
  }
  free(doubled);
  free(spelling);
  return false;
}

bool option_hints_explain_command(const char *word, Error *error) {
  Nearest nearest = {.typed = word};
  for (const CliCommand *const *command = cli_commands; *command; command++)
    consider(&nearest, (*command)->name);
  error_set(error, "unknown command '%s'", word);
  if (*word == '-' || file_exists(word))
    error_hint(error, "A command comes first, as in: byway seeds -o OUT -- PROGRAM");
  else if (nearest.name)
    error_hint(error, "Did you mean 'byway %s'?", nearest.name);
  return error_hint(error, "'byway --help' lists the commands.");
}

bool option_hints_is_misspelt_option(const CliCommand *command, const char *word) {
  char *doubled = text_format("-%.*s", (int)strcspn(word, "="), word);
  bool is_misspelt = has_libfuzzer_form(word) || has_option(command, doubled);
  free(doubled);
  return is_misspelt;
}

char *option_hints_note_harness_argument(const char *word) {
  const Hint *hint = strchr(word, '=') ? find_hint(word) : NULL;
  if (!hint && !file_is_directory(word))
    return NULL;
  char *ours = hint && hint->ours ? respell(hint, word, NULL) : NULL;
  char *note = !hint  ? text_format("'%s' is not read as a corpus; for that, put -i before it and "
                                     "both before the program",
                                    word)
               : ours ? text_format("'%s' is a flag of libFuzzer and does nothing here; put %s "
                                    "before the program",
                                    word, ours)
                      : text_format("'%s' is a flag of libFuzzer and does nothing here", word);
  free(ours);
  return note;
}
