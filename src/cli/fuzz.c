/* byway fuzz: runs a whole campaign. */
#include "cli/fuzz.h"

#include "base/clock.h"
#include "cli/cov_replay.h"
#include "cli/interrupts.h"

#include <math.h>

#define FIELD(name) .field = offsetof(FuzzArguments, name)

static const Option options[] = {
    {.name = "engine",
     .kind = OPTION_CHOICE,
     FIELD(engine),
     .value = "afl|libfuzzer",
     .fallback = "afl",
     .help = "the fuzzer; libFuzzer takes only a harness"},
    {.name = "engine-arg",
     .kind = OPTION_LIST,
     FIELD(engine_arguments),
     .value = "ARG",
     .help = "hand one argument to the fuzzer; may be repeated"},
    {.kind = OPTION_GROUP, FIELD(sanitizers), .group = sanitizer_options},
    {.name = "sanitize-fuzzer",
     FIELD(sanitizes_fuzzer),
     .help = "build the fuzzer with them too, which slows it"},
    {.name = "fail-on-crash",
     FIELD(fails_on_crash),
     .help = "exit with 3 if OUT holds a crash that is neither fixed nor known; without a limit, "
             "stop at the first"},
    {.kind = OPTION_GROUP, FIELD(verdict), .group = verdict_options},
    {.kind = OPTION_GROUP, FIELD(search), .group = session_options},
    {.name = "attach",
     .kind = OPTION_TEXT,
     FIELD(attach),
     .value = "DIR",
     .help = "trade inputs with other campaigns through this folder"},
    {.name = "task",
     .kind = OPTION_TEXT,
     FIELD(task),
     .value = "I/N",
     .help = "be number I of N that share the work (default: as Slurm says)"},
    {.name = "seed-time",
     .kind = OPTION_TEXT,
     FIELD(seed_time),
     .value = "S",
     .fallback = "auto",
     .help = "make seeds for so long before the fuzzer starts"},
    {.name = "odds",
     .kind = OPTION_CHOICE,
     FIELD(odds),
     .value = "auto|both|measured|static|none",
     .fallback = "auto",
     .help = "rank blockers by the fuzzer's hit counts, the model, or both"},
    {.name = "no-solving",
     FIELD(no_solving),
     .help = "leave all time after the seeds to the fuzzer"},
    {.name = "no-cmplog", FIELD(no_cmplog), .help = "run AFL++ without CmpLog"},
    {.name = "no-report", FIELD(no_report), .help = "write no HTML report at the end"},
    {0},
};

typedef struct {
  const FuzzArguments *arguments;
  FuzzPlan plan;
  Session session;
  Campaign *campaign;
  Survey survey;
  FuzzScreen screen;
  json_t *ending;     /* the fields of run.json that are measured once it is over */
  double next_record; /* by the clock */
} Fuzz;

static json_t *describe(const Fuzz *fuzz) {
  json_t *record = session_describe(&fuzz->session);
  campaign_describe(fuzz->campaign, record);
  json_object_update(record, fuzz->ending);
  const Figures *figures = &fuzz->survey.figures;
  double share = figures->log2_rare_share;
  if (figures->is_known)
    json_object_update_new(record, json_pack("{s{sf} s{sf so?}}", "rarity", "percent",
                                             figures->rarity_percent, "rare_path", "percent",
                                             100 * exp2(share), "log2_share", json_real(share)));
  if (figures->is_known)
    json_object_set_new(record, "rare_path_by_function",
                        json_pack("{sf}", "percent", figures->function_paths_percent));
  return record;
}

static void tick(void *context) {
  fuzz_screen_show(&((Fuzz *)context)->screen);
}

/* Only the live screen shows what the survey measures. run.json is kept fresh for those who watch
 * from outside, and in case of a kill, at a cost of a two-hundredth of the time. */
static bool between_rounds(void *context, Error *error) {
  enum { SURVEY_STEP = 100, RECORD_PATIENCE = 200 };
  Fuzz *fuzz = context;
  if (fuzz->screen.is_live && !survey_update(&fuzz->survey, SURVEY_STEP, error))
    return false;
  double start = clock_seconds();
  if (start < fuzz->next_record)
    return true;
  bool ok = output_write_record(fuzz->session.output, describe(fuzz), error);
  fuzz->next_record = start + RECORD_PATIENCE * (clock_seconds() - start);
  return ok;
}

static Status open_session(Fuzz *fuzz, const Invocation *invocation, Error *error) {
  const FuzzArguments *arguments = fuzz->arguments;
  CampaignOptions *wanted = &fuzz->plan.campaign;
  Status status = fuzz_plan(&fuzz->plan, arguments, invocation, error);
  if (status != STATUS_DONE)
    return status;
  if ((invocation->operands.count && !campaign_check_tools(wanted, error)) ||
      (arguments->attach &&
       !(wanted->peers = peers_join(arguments->attach, arguments->search.output,
                                    fuzz->plan.search.limits.max_size, error))))
    return STATUS_FAILED;
  return session_open(&fuzz->session, &fuzz->plan.search, invocation, error);
}

static bool open_campaign(Fuzz *fuzz, const Invocation *invocation, Error *error) {
  CampaignOptions *wanted = &fuzz->plan.campaign;
  Session *session = &fuzz->session;
  /* The builds are long, and leave nothing to put in order, so a signal may end them. */
  signal(SIGINT, SIG_DFL);
  signal(SIGTERM, SIG_DFL);
  if (*session->interrupted)
    raise(*session->interrupted);
  wanted->model = session->model;
  wanted->search = session->search;
  wanted->given = &session->inputs;
  if (!(fuzz->campaign = campaign_new(wanted, error)))
    return false;
  session_forget_archive(session);
  fuzz->screen = fuzz_screen_new(fuzz->campaign, &fuzz->survey, invocation->operands.items[0],
                                 wanted->engine, fuzz->arguments->search.seconds);
  return (fuzz->arguments->no_report && !fuzz->screen.is_live) ||
         survey_init(&fuzz->survey, search_options(session->search), session->model,
                     campaign_finds(fuzz->campaign), error);
}

static bool write_report(Fuzz *fuzz, Error *error) {
  const Session *session = &fuzz->session;
  Strings flags = replay_limit_flags(&session->launch.limits);
  if (*session->interrupted)
    subject_notify("writing the report; interrupt again to do without");
  fuzz_screen_wind_down(&fuzz->screen, "explaining blockers and writing the report");
  bool ok = survey_report(&fuzz->survey, &session->invocation->operands, &flags, error);
  strings_free(&flags);
  return ok;
}

static void print_summary(const Fuzz *fuzz) {
  const Session *session = &fuzz->session;
  json_t *record = session_describe(session);
  fuzz_screen_conclude(&fuzz->screen, session, record);
  json_decref(record);
  session_print_targets(session);
  char *report = output_path(session->output, OUTPUT_HTML);
  if (!fuzz->arguments->no_report)
    printf("%-9s %s\n", "Report", report);
  free(report);
  fuzz_patch_print(session, fuzz->ending);
  report_suggest_options(fuzz->survey.figures.option_blockers, &session->invocation->operands,
                         stdout);
}

static bool run_campaign(Fuzz *fuzz, Error *error) {
  const FuzzArguments *arguments = fuzz->arguments;
  const Output *output = fuzz->session.output;
  CampaignBudget budget = {.seconds = arguments->search.seconds,
                           .runs = arguments->search.runs,
                           .tick = tick,
                           .interval = between_rounds,
                           .context = fuzz};
  budget.ends_at_crash = arguments->fails_on_crash && !budget.seconds && !budget.runs;
  interrupts_catch();
  bool ok = campaign_run(fuzz->campaign, budget, error);
  fuzz_screen_wind_down(&fuzz->screen, "winding down");

  /* The record is whole before the report, which may be cut short, and then gains its figures. */
  Error later;
  ok = output_write_record(output, describe(fuzz), ok ? error : &later) && ok;
  ok = ok && crash_options_export(&arguments->verdict, crashes_list(fuzz->session.crashes),
                                  fuzz->session.program, fuzz->session.invocation, error);
  ok = ok && fuzz_patch_measure(&fuzz->session, fuzz->ending, error) &&
       (arguments->no_report || write_report(fuzz, error)) &&
       output_write_record(output, describe(fuzz), error);
  fuzz_screen_clear(&fuzz->screen);
  if (ok && fuzz->session.invocation->json)
    json_print(describe(fuzz));
  else if (ok)
    print_summary(fuzz);
  return ok;
}

/* A crash that there was no time to look into cannot be taken for a known one. */
static bool holds_checks(const Fuzz *fuzz) {
  CrashCounts counts = crashes_count(fuzz->session.crashes);
  return session_has_reached_targets(&fuzz->session) &&
         !(fuzz->arguments->fails_on_crash && counts.failing + counts.pending);
}

static Status run(const void *raw, const Invocation *invocation, Error *error) {
  Fuzz fuzz = {.arguments = raw, .ending = json_object()};
  Status status = open_session(&fuzz, invocation, error);
  if (status == STATUS_DONE &&
      !(open_campaign(&fuzz, invocation, error) && run_campaign(&fuzz, error)))
    status = STATUS_FAILED;
  if (status == STATUS_DONE && !holds_checks(&fuzz))
    status = STATUS_CHECK_FAILED;
  json_decref(fuzz.ending);
  survey_free(&fuzz.survey);
  campaign_free(fuzz.campaign);
  peers_leave(fuzz.plan.campaign.peers);
  session_close(&fuzz.session);
  fuzz_plan_free(&fuzz.plan);
  return status;
}

const CliCommand fuzz_command = {
    .name = "fuzz",
    .summary = "run a campaign: seeds, then AFL++ or libFuzzer with the solver beside it",
    .operands = "-- PROGRAM [ARG]...",
    .description =
        "Builds the fuzzer from PROGRAM's records, makes seeds and a dictionary, and then shares\n"
        "the time between the fuzzer and the search, by what each finds. New inputs are replayed\n"
        "under sanitizers, and crashes are grouped and shortened. When branches level off, the\n"
        "labels that are not yet covered come in: limit,mcc, or those of --labels, or 'none'.\n"
        "PROGRAM.dict, PROGRAM.options and PROGRAM_seed_corpus.zip are used if they are there.\n"
        "With --diff it works on what a patch changes, and ends with a verdict on that.\n"
        "Without --time or --runs, it goes on until Ctrl-C. The same command resumes.",
    .options = options,
    .arguments_size = sizeof(FuzzArguments),
    .run = run,
};
