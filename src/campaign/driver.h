/* What differs from one fuzzer to another, and what their drivers share with engine.c. */
#pragma once

#include "abi/bridge.h"
#include "base/memory_file.h"
#include "campaign/engine.h"
#include "campaign/keeper.h"
#include "campaign/watch.h"

/* One process of the fuzzer. */
typedef struct {
  unsigned number; /* from 1 */
  Keeper keeper;
  char *log;
  unsigned starts, failures; /* the latter in a row */
  double seconds;            /* that it has run since its start */
  bool may_have_crashed;     /* libFuzzer has left an artifact since */
  const char *obstacle;      /* why every start must end as this one did; NULL if unknown */
  MemoryFile bridge_file;    /* these two are AFL++'s */
  Bridge *bridge;
} Instance;

typedef struct {
  const char *name;
  const char *scratch_variable; /* see KeeperOptions */
  /* Sets up the instance's files, and adds its command and environment. */
  bool (*prepare)(Engine *engine, Instance *instance, Strings *command, Strings *environment,
                  Error *error);
  /* Releases what `prepare` set up, if anything. May be NULL. */
  void (*release)(Instance *instance);
  /* Tells a running instance of an input that was added to the corpus. May be NULL. */
  bool (*announce)(Instance *instance, const Bytes *input, Error *error);
  /* Gives a running instance as many of the search's masked inputs as it has room for. May be NULL.
   */
  void (*share_masks)(Instance *instance, Search *search);
  void (*collect)(Engine *engine, Harvest *harvest);
  uint64_t (*count_runs)(const Instance *instance); /* since its start */
  bool (*has_begun)(const Instance *instance);      /* to mutate, and not just to try its corpus */
} Driver;

extern const Driver driver_afl, driver_libfuzzer;

struct Engine {
  EngineOptions options; /* whose `launch` is the next field */
  Launch launch;         /* with the options of its command in place */
  const Launch *given;
  Bytes command; /* those options, packed */
  const Driver *driver;
  char *folder, *corpus, *dictionary, *executable; /* from the root */
  Vec(Instance) instances;
  Watch watch;
  double resumed;     /* the clock then; 0 while it is paused */
  EngineStatus ended; /* of the processes that have */
};

/* engine.c */
/* Whether one of the user's arguments starts with `flag`. */
bool engine_is_told(const Engine *engine, const char *flag);
/* A positive number that differs from start to start. */
uint32_t engine_seed(const Engine *engine, const Instance *instance);

/* log.c */
/* The end of a fuzzer's log, without colours. The caller frees it. */
char *log_tail(const char *path);
/* Empties a log that has grown large. */
void log_limit(const char *path);
/* Says why a fuzzer keeps ending, from its log. */
bool log_explain(const char *fuzzer, int status, const char *path, Error *error);
