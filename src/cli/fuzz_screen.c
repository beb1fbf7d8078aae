/* Shows how a campaign is going. The live screen is drawn below the cursor, which stays at its top,
 * so a message that comes between takes the screen's place and stays. */
#include "cli/fuzz.h"

#include "cli/chosen_options.h"
#include "cli/crash_summary.h"
#include "cli/progress.h"
#include "model/guide.h"
#include "report/words.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define GROUPED(number) word_count((double)(number)).text
#define COUNTED(number, one, many) word_counted((double)(number), one, many).text

FuzzScreen fuzz_screen_new(const Campaign *campaign, const Survey *survey, const char *program,
                           EngineKind engine, double limit) {
  bool is_live = progress_can_be_live();
  return (FuzzScreen){campaign, survey,          program,       engine_name(engine),
                      is_live,  is_live ? 0 : 2, .limit = limit};
}

static Phrase word_time(double seconds) {
  Phrase word;
  unsigned whole = (unsigned)(seconds + 0.5);
  if (whole < 3600)
    snprintf(word.text, sizeof word.text, "%u:%02u", whole / 60, whole % 60);
  else
    snprintf(word.text, sizeof word.text, "%u:%02u:%02u", whole / 3600, whole / 60 % 60,
             whole % 60);
  return word;
}

static const char *name_finder(const FuzzScreen *screen, Finder finder) {
  return finder == FINDER_FUZZER ? screen->fuzzer : finder_name(finder);
}

static void add_coverage(const FuzzScreen *screen, const CampaignStatus *status, Strings *lines) {
  const Figures *figures = &screen->survey->figures;
  strings_add_format(lines, "%-9s %s of %s branch outcomes; the last new one at %s", "Covered",
                     GROUPED(status->outcomes_covered), GROUPED(status->outcome_count),
                     word_time(status->last_find).text);
  if (figures->is_known)
    strings_add_format(lines, "%-9s rarity coverage %s, RP-Coverage by function %s", "",
                       word_percent(figures->rarity_percent).text,
                       word_percent(figures->function_paths_percent).text);
  if (status->label_count)
    strings_add_format(lines, "%-9s %s of %s", "", GROUPED(status->labels_covered),
                       COUNTED(status->label_count, "label", "labels"));
}

static void add_finders(const FuzzScreen *screen, const CampaignStatus *status, Strings *lines) {
  static const char format[] = "%-9s %-9s %9s %7s %7s %8s %14s";
  strings_add_format(lines, format, "Found by", "", "outcomes", "seeds", "crashes", "time", "runs");
  for (Finder finder = 0; finder < FINDER_COUNT; finder++) {
    const Contribution *by = &status->by[finder];
    if (by->takes_part)
      strings_add_format(lines, format, "", name_finder(screen, finder), GROUPED(by->outcomes),
                         GROUPED(by->seeds), GROUPED(by->crashes),
                         by->runs ? word_time(by->seconds).text : "-",
                         by->runs ? GROUPED(by->runs) : "-");
  }
}

static void add_blockers(const Figures *figures, Strings *lines) {
  for (size_t i = 0; i < SURVEY_BLOCKER_COUNT && figures->blockers[i].site; i++) {
    const TopBlocker *blocker = &figures->blockers[i];
    strings_add_format(lines, "%-9s %s:%u in %s: %s%s behind it%s%s", i ? "" : "Blockers",
                       blocker->site->file, blocker->site->line, blocker->function,
                       GROUPED(blocker->behind), blocker->behind >= REACHABLE_LIMIT ? "+" : "",
                       blocker->reason ? "; " : "", blocker->reason ?: "");
  }
}

/* Each line is wiped before it is drawn, and the first is left blank for messages. */
static void draw(const Strings *lines) {
  struct winsize size = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  size_t count = size.ws_row ? MIN(lines->count, size.ws_row - 1U) : lines->count;
  Text text = {0};
  text_add(&text, "\r\033[K");
  for (size_t i = 0; i < count; i++) {
    char *line = text_printable(lines->items[i]); /* names from the program may hold anything */
    text_add(&text, "\n\033[K%.*s", size.ws_col ? size.ws_col - 1 : INT16_MAX, line);
    free(line);
  }
  text_add(&text, count ? "\033[J\033[%zuA\r" : "\033[J", count);
  fputs(text.items, stderr);
  vec_free(&text);
}

/* The fuzzer's runs come in turn by turn, so the rate is of the last one to two periods. */
static void note_runs(FuzzScreen *screen, const CampaignStatus *status) {
  const double period = 10;
  if (status->seconds - screen->marks[1].seconds < period)
    return;
  screen->marks[0] = screen->marks[1];
  screen->marks[1] = (RunMark){status->seconds, status->runs};
}

/* Such as "12,345 runs/s, 0:42 left". */
static Phrase word_pace(const FuzzScreen *screen, const CampaignStatus *status) {
  const RunMark *since = &screen->marks[0];
  double rate = (double)(status->runs - MIN(since->runs, status->runs)) /
                MAX(status->seconds - since->seconds, 0.1);
  bool has_time = status->seconds < screen->limit && !screen->ending;
  Phrase word;
  snprintf(word.text, sizeof word.text, "%.15s runs/s%s%.12s%s", GROUPED(rate),
           has_time ? ", " : "", has_time ? word_time(screen->limit - status->seconds).text : "",
           has_time ? " left" : "");
  return word;
}

static void show_live(const FuzzScreen *screen, const CampaignStatus *status) {
  enum { CRASHES_SHOWN = 4 };
  static const char *const phases[PHASE_COUNT] = {"making seeds", "fuzzing", "building with labels",
                                                  "fuzzing with labels"};
  Strings lines = {0};
  bool is_over = screen->limit && status->seconds >= screen->limit;
  strings_add_format(&lines, "%-9s %s: %s; %s", word_time(status->seconds).text, screen->program,
                     screen->ending
                         ?: is_over ? "winding down"
                                    : phases[status->phase],
                     word_pace(screen, status).text);
  add_coverage(screen, status, &lines);
  add_finders(screen, status, &lines);
  add_blockers(&screen->survey->figures, &lines);
  strings_add_format(&lines, "%-9s %zu, and %s; %s went through the sanitizers", "Crashes",
                     status->crashes, COUNTED(status->hangs, "hang", "hangs"),
                     COUNTED(status->replays, "input", "inputs"));
  crash_summary_add_worst(campaign_crashes(screen->campaign), CRASHES_SHOWN, &lines);
  draw(&lines);
  strings_free(&lines);
}

static void show_line(const FuzzScreen *screen, const CampaignStatus *status) {
  Text line = {0};
  text_add(&line, "%s  %s of %s branches", word_time(status->seconds).text,
           GROUPED(status->outcomes_covered), GROUPED(status->outcome_count));
  const char *separator = " (";
  for (Finder finder = 0; finder < FINDER_COUNT; finder++) {
    if (status->by[finder].takes_part) {
      text_add(&line, "%s%s %s", separator, name_finder(screen, finder),
               GROUPED(status->by[finder].outcomes));
      separator = ", ";
    }
  }
  text_add(&line, ")  %s  %s", COUNTED(status->seeds, "seed", "seeds"),
           COUNTED(status->crashes, "crash", "crashes"));
  text_add(&line, "  %s", word_pace(screen, status).text);
  subject_notify(line.items);
  vec_free(&line);
}

void fuzz_screen_show(FuzzScreen *screen) {
  const double frame = 0.25, longest_pause = 60;
  CampaignStatus status = campaign_status(screen->campaign);
  note_runs(screen, &status);
  if (status.seconds < screen->next)
    return;
  screen->next = screen->is_live
                     ? status.seconds + frame
                     : floor(status.seconds) + MIN(floor(status.seconds), longest_pause);
  (screen->is_live ? show_live : show_line)(screen, &status);
}

void fuzz_screen_wind_down(FuzzScreen *screen, const char *activity) {
  CampaignStatus status = campaign_status(screen->campaign);
  screen->ending = activity;
  if (screen->is_live)
    show_live(screen, &status);
}

void fuzz_screen_clear(const FuzzScreen *screen) {
  if (screen->is_live)
    draw(&(Strings){0});
}

void fuzz_screen_conclude(const FuzzScreen *screen, const Session *session, const json_t *record) {
  const Output *output = session->output;
  CampaignStatus status = campaign_status(screen->campaign);
  Strings lines = {0};
  strings_add_format(&lines, "%-9s %.1f s, %s", "Fuzzed", status.seconds,
                     COUNTED(status.runs, "run", "runs"));
  add_coverage(screen, &status, &lines);
  add_finders(screen, &status, &lines);
  add_blockers(&screen->survey->figures, &lines);
  char *seeds = output_path(output, OUTPUT_SEEDS);
  strings_add_format(&lines, "%-9s %s in %s", "Seeds",
                     GROUPED(status.seeds - MIN(status.seeds, chosen_options_count_seeds(record))),
                     seeds);
  free(seeds);
  chosen_options_add_line(session, record, &lines);
  if (!status.crashes)
    strings_add_format(&lines, "%-9s none", "Crashes");
  crash_summary_add(campaign_crashes(screen->campaign), output, &lines);
  vec_each (line, &lines) {
    word_print(stdout, *line);
    putchar('\n');
  }
  strings_free(&lines);
}
