/* A command of `byway`, and its options. Each option is declared once: parsing, range checks and
 * --help all read its row. */
#pragma once

#include "base/error.h"

typedef enum {
  STATUS_DONE = 0,
  STATUS_FAILED = 1,
  STATUS_USAGE = 2,
  STATUS_CHECK_FAILED = 3, /* something that the user asked for did not hold */
} Status;

/* How a value is read, and the type of the field that receives it. */
typedef enum {
  OPTION_FLAG,    /* bool */
  OPTION_NUMBER,  /* uint64_t, within [min, max] */
  OPTION_REAL,    /* double, within [min, max] */
  OPTION_SECONDS, /* double, within [min, max]; may end in s, m or h */
  OPTION_TEXT,    /* const char * */
  OPTION_LIST,    /* Strings; the option may be repeated */
  OPTION_CHOICE,  /* an int or enum: the index of the word in `value`, which reads "a|b|c" */
  OPTION_GROUP,   /* a struct that the rows in `group` fill */
} OptionKind;

/* A table of these ends with a zeroed row. */
typedef struct Option {
  const char *name; /* after "--" */
  char letter;      /* after "-"; 0 for none */
  OptionKind kind;
  size_t field;         /* offset in the command's arguments */
  const char *value;    /* what --help calls the value */
  const char *fallback; /* the default, as a user would type it; NULL leaves the field zero */
  double min, max;
  const char *help;
  const struct Option *group;
} Option;

/* What every command gets besides its own options. */
typedef struct {
  Strings words;    /* the whole command line */
  Strings operands; /* what is no option, in order: usually PROGRAM and its arguments */
  size_t dashes_at; /* how many operands came before "--" */
  bool json;        /* --json */
} Invocation;

typedef struct {
  const char *name;
  const char *summary;     /* one line */
  const char *operands;    /* as in the usage line: "-- PROGRAM [ARG]..." */
  const char *description; /* for --help, wrapped by hand; may be NULL */
  const Option *options;
  size_t arguments_size; /* of the struct that the options fill */
  /* With STATUS_FAILED and STATUS_USAGE, `error` is printed. */
  Status (*run)(const void *arguments, const Invocation *invocation, Error *error);
} CliCommand;

/* Every command, in the order of --help. The list ends with NULL. */
extern const CliCommand *const cli_commands[];
