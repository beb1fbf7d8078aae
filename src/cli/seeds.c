/* byway seeds: makes a corpus for a fuzzer. */
#include "base/clock.h"
#include "campaign/peers.h"
#include "cli/chosen_options.h"
#include "cli/cov_replay.h"
#include "cli/crash_summary.h"
#include "cli/progress.h"
#include "cli/session.h"
#include "program/fuzzer.h"
#include "rarity/summary.h"
#include "report/words.h"
#include "search/exchange.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
  SearchArguments search;
  const char *attach;
} SeedsArguments;

static const Option options[] = {
    {.kind = OPTION_GROUP, .field = offsetof(SeedsArguments, search), .group = session_options},
    {.name = "attach",
     .kind = OPTION_TEXT,
     .field = offsetof(SeedsArguments, attach),
     .value = "DIR",
     .help = "join a running campaign: afl-fuzz's -o, or libFuzzer's corpus"},
    {0},
};

static void print_folder(const Session *session, const char *title, const char *folder,
                         size_t count, const char *remark) {
  char *path = output_path(session->output, folder);
  printf("%-9s %s in %s%s\n", title, word_count((double)count).text, path, remark);
  free(path);
}

static void print_counts(const Session *session, const SearchStatus *status, const json_t *record) {
  printf("%-9s %.1f s, %s, %s a second%s\n", "Searched", status->seconds,
         word_counted((double)status->runs, "run", "runs").text,
         word_count(floor((double)status->runs / MAX(status->seconds, 0.01))).text,
         *session->interrupted  ? "; interrupted"
         : status->is_exhausted ? "; nothing was left to try"
                                : "");
  printf("%-9s %s of %s branch outcomes", "Covered",
         word_count((double)status->outcomes_covered).text,
         word_count((double)status->outcome_count).text);
  if (session->inputs.count)
    printf("; %s are beyond the corpus given",
           word_count((double)(status->outcomes_covered - status->outcomes_given)).text);
  putchar('\n');
  char *resumed = text_format(", %s of them new",
                              word_count((double)(status->seeds - status->seeds_resumed)).text);
  print_folder(session, "Seeds", OUTPUT_SEEDS,
               status->seeds - MIN(status->seeds, chosen_options_count_seeds(record)),
               status->seeds_resumed && !session->launch.has_options ? resumed : "");
  Strings lines = {0};
  chosen_options_add_line(session, record, &lines);
  vec_each (line, &lines)
    puts(*line);
  strings_free(&lines);
  free(resumed);
}

static void print_unmodelled(const Session *session) {
  const Strings *names = search_unmodelled(session->search);
  vec_each (name, names)
    printf(name == names->items ? "Unseen    input went into functions with no model: %s" : ", %s",
           *name);
  if (names->count)
    putchar('\n');
}

static void add_path(Strings *command, const char *option, const Output *output, const char *name) {
  char *path = output_path(output, name);
  strings_add(command, option);
  strings_add(command, path);
  free(path);
}

/* AFL++ needs a build of its own, which byway can make from the same records. */
static void print_next(const Session *session) {
  const Strings *operands = &session->invocation->operands;
  const Limits *limits = &session->launch.limits;
  char *binary = output_path(session->output, "program.afl");
  Strings build = {0}, fuzz = {0};
  strings_add_split(&build, "byway build --for afl -o", " ");
  strings_add(&build, binary);
  label_options_repeat(session->arguments->labels, &session->arguments->choice, &build);
  if (session->arguments->labels) {
    strings_add(&build, "--input-dependent");
    add_path(&build, "-i", session->output, OUTPUT_SEEDS);
  }
  strings_add(&build, "--");
  strings_add(&build, operands->items[0]);
  strings_add(&fuzz, "afl-fuzz");
  add_path(&fuzz, "-i", session->output, OUTPUT_SEEDS);
  add_path(&fuzz, "-x", session->output, OUTPUT_DICTIONARY);
  vec_each (path, &session->arguments->dictionaries) {
    strings_add(&fuzz, "-x");
    strings_add(&fuzz, *path);
  }
  add_path(&fuzz, "-o", session->output, "afl");
  /* Where some inputs hang, a seed may lie just under the limit here and over it there. */
  if (limits->timeout_ms > AFL_TIMEOUT_MS || search_status(session->search).hangs) {
    strings_add(&fuzz, "-t");
    strings_add_format(&fuzz, "%" PRIu64, MAX(limits->timeout_ms, AFL_LEAST_TIMEOUT_MS));
  }
  if (limits->extension) {
    strings_add(&fuzz, "-e");
    strings_add(&fuzz, limits->extension + (*limits->extension == '.'));
  }
  strings_add(&fuzz, "--");
  strings_add(&fuzz, binary);
  for (size_t i = 1; i < operands->count; i++) {
    strings_add(&fuzz, operands->items[i]);
    if (session->arguments->labels)
      strings_add(&build, operands->items[i]);
  }
  char *build_line = strings_as_command(&build), *fuzz_line = strings_as_command(&fuzz);
  printf("\nTo fuzz from these seeds%s:\n  %s\n  %s\n",
         session->launch.delivery == DELIVERY_ARGUMENT
             ? ", once the program reads a file or standard input (AFL++ has no @arg)"
         : session->inputs.count ? " (copy yours in too, as only the new are there)"
                                 : "",
         build_line, fuzz_line);
  free(build_line);
  free(fuzz_line);
  strings_free(&build);
  strings_free(&fuzz);
  free(binary);
}

/* A fuzzer by itself would take one command. */
static void print_next_for_commands(const Session *session) {
  Strings words = {0};
  strings_add_split(&words, "byway fuzz -o", " ");
  strings_add(&words, session->arguments->output);
  Strings flags = replay_limit_flags(&session->arguments->limits);
  strings_add_all(&words, &flags);
  vec_each (path, &session->arguments->inputs) {
    strings_add(&words, "-i");
    strings_add(&words, *path);
  }
  strings_add(&words, "--");
  strings_add_all(&words, &session->invocation->operands);
  char *line = strings_as_command(&words);
  printf("\nTo fuzz from these seeds, each under its command:\n  %s\n", line);
  free(line);
  strings_free(&flags);
  strings_free(&words);
}

/* The part of a search's time that goes to showing its rarest finds. Labels would count as
 * branches there, and after Ctrl-C nobody wants to wait. */
static double closing_seconds(const Session *session, double seconds) {
  const double share = 0.05, most = 4;
  bool is_shown =
      !session->invocation->json && !session->arguments->labels && !*session->interrupted;
  return is_shown ? MIN(share * seconds, most) : 0;
}

static void print_rarest(const Session *session, double searched_seconds) {
  enum { COUNT = 3 };
  const double least_seconds = 0.3;
  double seconds = closing_seconds(session, searched_seconds);
  if (!seconds)
    return;
  fflush(stdout);
  Error error;
  char *folder = output_path(session->output, session->launch.has_options ? "" : OUTPUT_SEEDS);
  char *finds = rarity_summary(session->program, &session->launch, folder, COUNT,
                               MAX(seconds, least_seconds), &error);
  if (!finds)
    subject_notify(error.message);
  else if (*finds)
    printf("\nRare finds, with ^ under the bytes that must be so ('byway paths -i' looks "
           "further):\n%s",
           finds);
  free(finds);
  free(folder);
}

static void print_summary(const Session *session, const json_t *record) {
  SearchStatus status = search_status(session->search);
  OptionBlockers blockers = chosen_options_count_blockers(session);
  print_counts(session, &status, record);
  strategy_print_fates(record);
  label_options_print_score(json_object_get(record, "labels"));
  crash_summary_print(session->crashes, session->output);
  session_print_targets(session);
  print_unmodelled(session);
  if (status.seeds) {
    print_rarest(session, status.seconds);
    (session->launch.has_options ? print_next_for_commands : print_next)(session);
  }
  report_suggest_options(blockers, &session->invocation->operands, stdout);
}

static bool search_with_progress(Search *search, Peers *peers, Budget budget, Error *error) {
  Progress progress = progress_new(search);
  budget.tick = progress_tick;
  budget.context = &progress;
  bool ok = peers ? peers_search(peers, search, budget, error) : search_run(search, budget, error);
  progress_clear(&progress);
  return ok;
}

/* Searches the program without its labels, for half of the budget at most, and leaves the rest. */
static bool warm_up(Session *session, Budget *budget, Error *error) {
  const double least_seconds = 0.01;
  Budget half = {budget->seconds / 2, (budget->runs + 1) / 2, .ends_when_idle = true};
  SearchOptions setting = *search_options(session->search);
  Strings executables = {0};
  Search *first = NULL;
  setting.executables = &executables;
  setting.model = NULL;
  bool ok = subject_open(session->invocation, NULL, 0, &setting.program, error) == STATUS_DONE &&
            search_build(setting.program, &executables, error) &&
            (first = search_new(&setting, error)) &&
            search_import(first, &session->inputs, SOURCE_GIVEN, error) &&
            search_with_progress(first, NULL, half, error) && search_finish(first, error) &&
            search_warm_start(session->search, first, error);
  SearchStatus spent = search_status(session->search);
  budget->seconds = budget->seconds ? MAX(budget->seconds - spent.seconds, least_seconds) : 0;
  budget->runs -= budget->runs ? MIN(spent.runs, budget->runs - 1) : 0;
  search_free(first);
  strings_free(&executables);
  if (setting.program != session->program)
    program_close(setting.program);
  return ok;
}

static bool search_and_report(Session *session, Peers *peers, Error *error) {
  Budget budget = session_budget(session);
  budget.seconds -= closing_seconds(session, budget.seconds);
  bool ok =
      (peers || !search_wants_warm_start(session->search) || warm_up(session, &budget, error)) &&
      search_with_progress(session->search, peers, budget, error);

  /* What was found is put in order even after a failure, whose error is then the one to show. */
  Error later;
  ok = crashes_settle(session->crashes, clock_seconds(), ok ? error : &later) && ok;
  ok = search_finish(session->search, ok ? error : &later) && ok;
  json_t *record = session_describe(session);
  ok = output_write_record(session->output, json_incref(record), ok ? error : &later) && ok;
  if (ok && session->invocation->json)
    json_print(json_incref(record));
  else if (ok)
    print_summary(session, record);
  json_decref(record);
  return ok;
}

static Status run(const void *raw, const Invocation *invocation, Error *error) {
  const SeedsArguments *arguments = raw;
  const SearchArguments *search = &arguments->search;
  Peers *peers = NULL;
  if (arguments->attach &&
      !(peers = peers_join(arguments->attach, search->output, search->limits.max_size, error)))
    return STATUS_FAILED;
  Session session;
  Status status = session_open(&session, search, invocation, error);
  if (status == STATUS_DONE && !search_and_report(&session, peers, error))
    status = STATUS_FAILED;
  if (status == STATUS_DONE && !session_has_reached_targets(&session))
    status = STATUS_CHECK_FAILED;
  session_close(&session);
  peers_leave(peers);
  return status;
}

const CliCommand seeds_command = {
    .name = "seeds",
    .summary = "solve for a corpus that takes the program's rare branches",
    .operands = "-- PROGRAM [ARG]...",
    .description =
        "PROGRAM was built by byway-cc, or is a .c file. A libFuzzer harness gets the input as\n"
        "usual. Otherwise @@ in an argument stands for a file that holds it, @arg for the input\n"
        "itself, and with neither it is standard input. @options stands for options that byway\n"
        "chooses, and implies --confine.\n"
        "Without --time or --runs, the search ends after 60 s, or when nothing is left to try.",
    .options = options,
    .arguments_size = sizeof(SeedsArguments),
    .run = run,
};
