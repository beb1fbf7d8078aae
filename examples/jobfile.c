/* Reads a job file: a made-up format with the usual obstacles for a fuzzer.
 *
 *   offset  size
 *   0       4     the magic number, 89 4A 4F 42
 *   4       2     the version, 1 or 2          (numbers are big-endian)
 *   6       2     the length of the script
 *   8       4     the script's Adler-32 checksum
 *   12            the script
 *
 * A script is a list of statements:
 *
 *   owner "ada";
 *   priority 3;
 *   every friday at 2330;
 *   limit memory 512;
 *   on failure retry 5;
 *   on timeout escalate;       (from version 2)
 *
 * One crash is planted, in escalate(). */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { MAGIC = 0x4a4f42, HEADER_SIZE = 12, SCRIPT_LIMIT = 1024, EMERGENCY = 911 };

typedef struct {
  char name[16];
  int alerts;
} Person;

typedef struct {
  Person *owner; /* NULL until an owner is named */
  Person person;
  unsigned version, priority, days, minute, retries;
  unsigned memory_limit, file_limit;
  bool notifies;
} Job;

typedef struct {
  const char *next, *end;
  char word[16];
  Job job;
} Parser;

static bool reject(const char *reason) {
  fprintf(stderr, "jobfile: %s\n", reason);
  return false;
}

/* Tokens */

static int peek(const Parser *parser) {
  return parser->next < parser->end ? (unsigned char)*parser->next : EOF;
}

static void skip_comment(Parser *parser) {
  while (peek(parser) != EOF && peek(parser) != '\n')
    parser->next++;
}

static void skip_space(Parser *parser) {
  for (;;) {
    if (peek(parser) == '#')
      skip_comment(parser);
    else if (isspace(peek(parser)))
      parser->next++;
    else
      return;
  }
}

static bool accept(Parser *parser, char wanted) {
  skip_space(parser);
  if (peek(parser) != wanted)
    return false;
  parser->next++;
  return true;
}

static void read_word(Parser *parser) {
  size_t length = 0;
  skip_space(parser);
  while (length < sizeof parser->word - 1 && islower(peek(parser)))
    parser->word[length++] = *parser->next++;
  parser->word[length] = '\0';
}

static bool word_is(const Parser *parser, const char *keyword) {
  return strcmp(parser->word, keyword) == 0;
}

static bool read_number(Parser *parser, unsigned *number) {
  skip_space(parser);
  if (!isdigit(peek(parser)))
    return reject("expected a number");
  *number = 0;
  for (int digits = 0; digits < 6 && isdigit(peek(parser)); digits++)
    *number = *number * 10 + (unsigned)(*parser->next++ - '0');
  return true;
}

static bool read_string(Parser *parser, char *text, size_t size) {
  if (!accept(parser, '"'))
    return reject("expected a string");
  size_t length = 0;
  while (peek(parser) != '"') {
    if (peek(parser) == EOF || length == size - 1)
      return reject("the string does not end");
    text[length++] = *parser->next++;
  }
  parser->next++;
  text[length] = '\0';
  return true;
}

/* Statements */

static bool parse_owner(Parser *parser) {
  Job *job = &parser->job;
  job->owner = &job->person;
  return read_string(parser, job->person.name, sizeof job->person.name);
}

static bool parse_priority(Parser *parser) {
  if (!read_number(parser, &parser->job.priority))
    return false;
  if (parser->job.priority > 9 && parser->job.priority != EMERGENCY)
    return reject("no such priority");
  return true;
}

static bool parse_time(Parser *parser) {
  unsigned time;
  if (!read_number(parser, &time))
    return false;
  if (time / 100 > 23 || time % 100 > 59)
    return reject("no such time");
  parser->job.minute = time / 100 * 60 + time % 100;
  return true;
}

static bool parse_schedule(Parser *parser) {
  static const char *const days[] = {"monday", "tuesday",  "wednesday", "thursday",
                                     "friday", "saturday", "sunday"};
  read_word(parser);
  unsigned day = 0;
  while (day < 7 && !word_is(parser, days[day]))
    day++;
  if (day == 7)
    return reject("no such day");
  parser->job.days |= 1u << day;
  read_word(parser);
  return word_is(parser, "at") ? parse_time(parser) : reject("expected 'at'");
}

static bool parse_memory_limit(Parser *parser) {
  if (!read_number(parser, &parser->job.memory_limit))
    return false;
  if (parser->job.memory_limit % 64 != 0)
    return reject("memory comes in steps of 64 MB");
  return true;
}

static bool parse_limit(Parser *parser) {
  read_word(parser);
  if (word_is(parser, "memory"))
    return parse_memory_limit(parser);
  if (word_is(parser, "files"))
    return read_number(parser, &parser->job.file_limit);
  return reject("no such resource");
}

static bool parse_retry(Parser *parser) {
  if (!read_number(parser, &parser->job.retries))
    return false;
  return parser->job.retries <= 100 || reject("too many retries");
}

/* The planted fault: nothing checks that the job has an owner. */
static bool escalate(Job *job) {
  if (job->version < 2)
    return reject("escalation needs version 2");
  job->owner->alerts++;
  return true;
}

static bool parse_action(Parser *parser, bool timed_out) {
  read_word(parser);
  if (word_is(parser, "retry"))
    return parse_retry(parser);
  if (word_is(parser, "notify"))
    return parser->job.notifies = true;
  if (timed_out && word_is(parser, "escalate"))
    return escalate(&parser->job);
  return reject("no such action");
}

static bool parse_handler(Parser *parser) {
  read_word(parser);
  if (word_is(parser, "failure"))
    return parse_action(parser, false);
  if (word_is(parser, "timeout"))
    return parse_action(parser, true);
  return reject("no such event");
}

static bool parse_statement(Parser *parser) {
  static const struct {
    const char *keyword;
    bool (*parse)(Parser *);
  } statements[] = {{"owner", parse_owner},
                    {"priority", parse_priority},
                    {"every", parse_schedule},
                    {"limit", parse_limit},
                    {"on", parse_handler}};
  read_word(parser);
  for (size_t i = 0; i < sizeof statements / sizeof *statements; i++)
    if (word_is(parser, statements[i].keyword))
      return statements[i].parse(parser) && (accept(parser, ';') || reject("expected ';'"));
  return reject("no such statement");
}

static bool parse_script(Parser *parser) {
  for (skip_space(parser); peek(parser) != EOF; skip_space(parser))
    if (!parse_statement(parser))
      return false;
  return true;
}

/* The container */

static uint32_t big_endian(const uint8_t *bytes, int count) {
  uint32_t value = 0;
  for (int i = 0; i < count; i++)
    value = value << 8 | bytes[i];
  return value;
}

static uint32_t adler32(const uint8_t *bytes, size_t count) {
  uint32_t low = 1, high = 0;
  for (size_t i = 0; i < count; i++) {
    low = (low + bytes[i]) % 65521;
    high = (high + low) % 65521;
  }
  return high << 16 | low;
}

static bool load_job(FILE *file, Parser *parser) {
  static uint8_t script[SCRIPT_LIMIT];
  uint8_t header[HEADER_SIZE];
  if (fread(header, 1, sizeof header, file) != sizeof header)
    return reject("the header is cut short");
  if (header[0] != 0x89 || big_endian(header + 1, 3) != MAGIC)
    return reject("not a job file");
  parser->job.version = big_endian(header + 4, 2);
  if (parser->job.version != 1 && parser->job.version != 2)
    return reject("unknown version");
  size_t length = big_endian(header + 6, 2);
  if (length > sizeof script || fread(script, 1, length, file) != length)
    return reject("wrong length");
  if (adler32(script, length) != big_endian(header + 8, 4))
    return reject("wrong checksum");
  parser->next = (const char *)script;
  parser->end = parser->next + length;
  return parse_script(parser);
}

int main(int argc, char **argv) {
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file) {
    fprintf(stderr, "usage: jobfile FILE\n");
    return 2;
  }
  Parser parser = {0};
  bool loaded = load_job(file, &parser);
  fclose(file);
  if (loaded)
    printf("a job of priority %u, for %s\n", parser.job.priority,
           parser.job.owner ? parser.job.owner->name : "nobody");
  return loaded ? 0 : 1;
}
