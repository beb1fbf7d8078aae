#include "cli/progress.h"

#include "base/clock.h"
#include "report/words.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

Grouped progress_grouped(uint64_t number) {
  char digits[24];
  int count = snprintf(digits, sizeof digits, "%llu", (unsigned long long)number);
  Grouped grouped = {0};
  char *at = grouped.text;
  for (int i = 0; i < count; i++) {
    if (i && (count - i) % 3 == 0)
      *at++ = ',';
    *at++ = digits[i];
  }
  return grouped;
}

Progress progress_new(Search *search) {
  const char *terminal = getenv("TERM") ?: "";
  return (Progress){.search = search,
                    .is_live = isatty(STDERR_FILENO) && strcmp(terminal, "dumb") != 0,
                    .next_line = MAX(2, 1.5 * search_status(search).seconds)};
}

static char *format_line(const SearchStatus *status) {
  unsigned seconds = (unsigned)status->seconds;
  Text line = {0};
  text_add(&line, "%u:%02u  %s runs/s  %s seeds  %s of %s branches", seconds / 60, seconds % 60,
           progress_grouped((uint64_t)((double)status->runs / status->seconds)).text,
           progress_grouped(status->seeds).text, progress_grouped(status->outcomes_covered).text,
           progress_grouped(status->outcome_count).text);
  if (status->crashes)
    text_add(&line, "  %s", word_counted((double)status->crashes, "crash", "crashes").text);
  if (status->hangs)
    text_add(&line, "  %s", word_counted((double)status->hangs, "hang", "hangs").text);
  return text_take(&line);
}

bool progress_tick(void *context) {
  const double longest_pause = 60;
  Progress *progress = context;
  SearchStatus status = search_status(progress->search);
  char *line = format_line(&status);
  if (progress->is_live) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    fprintf(stderr, "\r%.*s\033[K", size.ws_col ? size.ws_col - 1 : INT16_MAX, line);
    progress->is_shown = true;
  } else if (status.seconds >= progress->next_line) {
    fprintf(stderr, "byway: %s\n", line);
    progress->next_line += MIN(progress->next_line, longest_pause);
  }
  free(line);
  return true;
}

void progress_clear(Progress *progress) {
  if (progress->is_shown)
    fputs("\r\033[K", stderr);
  progress->is_shown = false;
}

static volatile sig_atomic_t interrupted;

/* timeout(1) signals both the tool and its process group, which is one request, not two. */
static void interrupt(int signal) {
  const double echo_seconds = 1;
  static _Atomic double first;
  if (!interrupted) {
    first = clock_seconds();
    interrupted = signal;
  } else if (clock_seconds() - first > echo_seconds) {
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(signal);
  }
}

const volatile sig_atomic_t *progress_catch_interrupts(void) {
  struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  return &interrupted;
}
