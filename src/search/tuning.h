/* Every tuned constant of the search, with its reason. Limits that a format or the runtime sets are
 * not here, but beside what they limit. Sizes are in bytes and times in seconds unless they say
 * otherwise, and a constant named ODDS means "one time in so many". */
#pragma once

/* ---- Running ---- */

enum {
  BATCH_SIZE = 96,                /* few enough that what one batch finds steers the next */
  LISTING_BATCH_SIZE = 64,        /* where runs list all their features, which share one area */
  GROWTH_LIMIT = 70000,           /* only an uncovered outcome is worth a longer input */
  QUICK_LIMIT_LEAST_MS = 12,      /* a few ticks of the timer that enforces it */
  QUICK_LIMIT_TIMES_TYPICAL = 20, /* a slower run costs more than it is likely to find */
  TRACER_SLOWNESS = 8,            /* against the probe, for its time limit */
  STEP_SLOWNESS = 4, /* against its parent, for an input that is traced before it has run */
  ROUTINE_MESSAGE_LIMIT = 64, /* messages of failure that may come whatever the input */
  DOUBT_LIMIT = 3,            /* tries at a point that fresh processes do not confirm */
  RERUN_TOLERANCE = 4, /* one rerun of `main` in so many may differ: lazy set-up is harmless */
  RERUN_SNAPSHOT_EVIDENCE = 4, /* differences, before snapshots go: too much to lose by chance */
  RERUN_FULL_CHECKS = 32,      /* after so many, only some seeds are checked for that: */
  RERUN_CHECK_ODDS = 8,
  UNMODELLED_LIMIT = 32, /* names in a summary */
  HANGS_PUT_OFF_LIMIT =
      32, /* slow inputs that wait for their share of the time: ten minutes of it */
  CRASH_TRIES_PER_PLACE = 4,   /* a crash that needed earlier runs may later come by itself */
  LEAD_BYTES_LIMIT = 64 << 20, /* kept for an owner who has fallen behind in taking them */
};
static const double TYPICAL_RUN_STEP = 0.01; /* the estimate of the median moves so much a run */
static const double REPEATABLE_LIMIT_SHARE = 0.05; /* of -t: few runs come near so high a limit */
static const double VISIT_LEAST_SECONDS = 0.25;    /* enough for all candidates of a usual trace */
static const double VISIT_RUNS = 2000;             /* likewise for a slow program */
static const double HANG_SHARE = 0.05; /* of the time, for confirming hangs: each takes all of -t */
static const double HANG_SHARE_WHEN_DRAINED = 0.2; /* then the search has less to lose */
static const double FINISH_SECONDS = 0.08, FINISH_SECONDS_PER_SEED = 6e-5; /* as measured */

/* A program of several passes: visits keep to the first while it shows so much of what is found. */
static const double PASSES_LEAST_SHARE = 0.25, PASSES_SHARE_STEP = 1.0 / 16;
enum {
  PASSES_WHOLE_ODDS = 8
}; /* of a whole visit all the same, which takes several times as long */

/* A repeatable search reckons time from work, at prices that are typical of parsers. */
static const double COST_OF_RUN = 40e-6, COST_OF_BYTE = 50e-9, COST_OF_FORK = 1e-3;
static const double COST_OF_TRACE = 100e-6, COST_OF_NODE = 30e-9, COST_OF_SOLVER_STEP = 10e-9;

/* ---- Feedback ---- */

enum {
  EXIT_STATUS_LIMIT = 16,     /* with more, the status is a number such as a line, not an outcome */
  WIDTH_BYTES_PER_REGION = 8, /* one more function at work is worth so many more bytes */
  FRONTIER_REFRESH_PART = 2,  /* estimates walk the graph, so they stand until coverage grows 1/N */
  FRONTIER_LOOK_LIMIT = 64,   /* outcomes that are scored for one entry */
  LABEL_VISITS = 4,           /* traced in one showing: a loop's later rounds add nothing */
  LABEL_PATIENCE = 4,         /* showings until the odds of another halve: most are infeasible */
};
static const double FRONTIER_RARITY_LIMIT = 32;     /* bits; beyond that the model is guessing */
static const double FRONTIER_RARITY_WEIGHT = 0.125; /* the code behind an outcome matters more */
static const double LABEL_RARE_BITS = 8;            /* one particular byte */

/* What a find earns the work that made it. Only a seed is coverage; the rest may lead to some. */
static const double REWARD_SEED = 1, REWARD_POINT = 0.5, REWARD_PROGRESS = 0.1;

/* ---- Scheduling ---- */

enum {
  REVISIT_CONTESTANTS = 16,  /* the least worked of so many gets the visit */
  BARREN_VISIT_LIMIT = 4096, /* in a row without one new input: all inputs have been tried */
  WIDEST_CHOICES = 4,        /* the widest input may be a dead end, so the last few take turns */
};
static const double PRIORITY_FREE_SIZE = 16;    /* below about this, shorter is no better */
static const double PRIORITY_FREE_SLOWNESS = 2; /* times the typical run: timing is that noisy */
static const double PRIORITY_PER_FRONTIER_BIT = 0.25; /* the model only breaks near ties */
static const double PRIORITY_AT_TARGET = 1000;        /* bits; nearness outweighs all else */
static const double PRIORITY_PER_HEAVY_RANK =
    4; /* bits; heavy entries of all ranks share a queue */

/* A heavy entry can take the time of a thousand others, and so can each input made from it. */
static const double HEAVY_SIZE = 512, HEAVY_TIMES_TYPICAL_SIZE = 4;
static const double HEAVY_SECONDS = 1e-3, HEAVY_TIMES_TYPICAL_RUN = 20;
static const double TYPICAL_SIZE_STEP = 1.0 / 64; /* the estimate of the median moves so much */

/* What another visit costs, in bytes' worth. */
static const double REVISIT_BASE_COST = 64, REVISIT_NANOSECONDS_PER_BYTE = 1000;
static const double REVISIT_BYTES_PER_SECOND = 1e5; /* a usual visit takes a millisecond */
static const double REVISIT_INVALID_FACTOR = 2;     /* valid inputs are the better parents */
static const double REVISIT_STEP_WORTH = 0.25;      /* there are many, and most lead nowhere */
static const double REVISIT_DISTANCE_LIMIT = 1000;  /* sites; further is as good as no way */

static const double BANDIT_MEMORY = 2;        /* of an arm's own work: what pays changes quickly */
static const double BANDIT_LEAST_SHARE = 0.1; /* of the best arm's, so that any arm can recover */
static const double BANDIT_PRIOR_REWARD = 0.5, BANDIT_PRIOR_COST = 0.05; /* a hopeful start */
enum { HAVOC_WEIGHT = 2 }; /* the one stage that works where tracing loses the input */

/* Urgent entries go first for so long at a stretch, which is all that a small program needs. After
 * that their queues are arms, whose weights stand for the later finds that theirs lead to. */
static const double BACKLOG_SECONDS = 1;
enum { SAMPLES_WEIGHT = 12, POINTS_WEIGHT = 12, HEAVY_POINTS_WEIGHT = 4, PROGRESS_WEIGHT = 3 };

static const double IDLE_LEAST_SECONDS = 2; /* before a search without --time may end by itself */
static const double IDLE_TIMES_BUSY = 2;    /* and then only after twice as long as it found */
static const double RESTART_LEAST_SECONDS = 15, RESTART_MOST_SECONDS = 60; /* without a find */
static const double RESTART_SHARE_OF_WORK = 0.25; /* between those: finds get rarer with time */

/* ---- Solving ---- */

enum {
  Z3_LIMIT_MS = 60,           /* for one query; a repeatable search counts steps instead */
  SHAPE_DEPTH = 5,            /* of operators that tell two conditions at one branch apart */
  VALUES_PER_KEY = 400,       /* compared at one place: a table has fewer, and a hash more */
  SLIGHT_GROWTH = 64,         /* an answer may always add so much */
  MUCH_GROWTH = 1024,         /* all that is made of so long an answer is many times slower */
  MUCH_GROWTH_TRIES = 2,      /* so it is offered only so often, for an uncovered outcome */
  UNADJUSTED_ODDS = 8,        /* of leaving lengths alone: the field may be no length after all */
  ENOUGH_ATTEMPTS = 16,       /* in a visit, to pay for its trace */
  DOUBLING_FRONTIER_BITS = 8, /* a score at which an outcome is tried twice as patiently */
  /* Among like events, those just after the change that made an entry are new to the search. */
  EVENT_WEIGHT_BEFORE = 1,
  EVENT_WEIGHT_NEAR = 16,
  EVENT_WEIGHT_AFTER = 2,
};

/* Z3 takes as long as some hundred runs, and seldom finds what the solver's other layers miss. */
static const double Z3_ALLOWANCE = 0.1, Z3_SHARE = 0.04, Z3_SHARE_WHEN_DRAINED = 0.3;

/* Tries until the odds of another fall to a quarter. What is met n times is then tried about as
 * often as the cube root of n. */
static const double PATIENCE_LOW = 0.4, PATIENCE_USUAL = 1, PATIENCE_HIGH = 4;
static const double BOLDNESS_STEP = 1.05, BOLDNESS_LIMIT = 1e4; /* scales it for revisits */

/* ---- Checksums ---- */

enum {
  CHECKSUM_TRACED_EVIDENCE = 2,   /* distinct sums at a site, if they were seen to be computed */
  CHECKSUM_UNTRACED_EVIDENCE = 8, /* and if not: they may be constants in a table */
  CHECKSUM_SMALL_SUM = 4096,      /* up to this, an untraced one is more likely a size */
  CHECKSUM_REPAIR_LIMIT = 24,     /* in one input; each costs a trace */
  CHECKSUM_FAILURE_ALLOWANCE = 8, /* failed repairs beyond the good ones, until a bypass ends */
};

/* ---- Mutators ---- */

enum {
  TOKEN_PACKED_SIZE = 64,      /* a longer text is more likely many keywords than one */
  TOKEN_THOROUGH_TRIES = 2,    /* the first tries of a token put it in every way */
  KEYWORD_LEAST_SIZE = 3,      /* fewer bytes in a row are matched by chance */
  LITERAL_WORD_LEAST_SIZE = 2, /* havoc makes single bytes by itself */
  KEY_LOOKS = 128,             /* of a table's keys, so many are considered for one look-up */
  KEY_OFFERS = 48,             /* and so many tried: a large table is spread over many inputs */
  KEY_NAMES = 7,               /* of those that one place looks up, at most so many are tried */
  KEY_SIBLINGS = 40,           /* tried at once in the place of a key that led to new code */
  KEY_SMALL_TABLE = 512,   /* bytes of keys; a larger table at run time holds all kinds of names */
  KEY_TINY_TABLE = 16,     /* and a smaller one is no library */
  KEY_PATHS = 64,          /* likewise of pairs of a qualifier and a key: half of a library */
  KEY_MET = 128,           /* and draws from the keys that searches have shown: most repeat */
  KEY_FEW_PATHS = 8,       /* and so many in any other visit */
  KEY_QUALIFIER_STEPS = 4, /* one may be lost, if its input has run before */
  KEY_OTHER_SEPARATOR_EVERY = 4, /* so many-th pair keeps the separator that it was filed with */
  KEY_PATH_REACH = 32,           /* events between the look-ups of such a pair */
  KEY_LOOKUP_REACH = 16,         /* events between a hash's use and the comparison with its key */
  KEY_SEARCH_REACH = 24,         /* and between two comparisons of a search through a table */
  NAME_PAIR_LIMIT = 6,           /* other names that one is given in a visit */
  RELOCATE_SIZE = 64,            /* room for a header or a directory's entry */
  RELOCATE_ALIGNMENT = 4,        /* that formats commonly ask of an offset */
  RELOCATE_FOLLOWED_TRIES = 2,   /* a moved copy shows nothing new, yet is worked on so often */
  STATE_SUCCESSOR_LIMIT = 96,    /* with more, the table is a hash's and no machine's */
  OPERAND_PLACE_LIMIT = 2,       /* a value that the input has more often is there by chance */
  OPERAND_SMALL = 8,             /* and so is any value up to this */
  OPERAND_LOOK_LIMIT = 48,       /* traces in which a site is watched for nothing */
  OPERAND_CASE_LIMIT = 32,       /* of one switch */

  PAD_LEAST_SIZE = 512,    /* room for a usual header */
  PAD_DOUBLINGS = 3,       /* and then for up to 4 KB of tables */
  PAD_RUNS_PER_FIND = 100, /* with more, padding does not pay in this program */
  PAD_ANYWAY_ODDS = 32,    /* of trying it all the same */

  FRAGMENT_SIZE_LIMIT = 512,   /* a longer one is a document, not a part */
  FRAGMENTS_PER_STATE = 512,   /* a random sample beyond that, which bounds the memory */
  FIRST_SPLICES = 8,           /* a first visit has the solver's candidates to look forward to */
  LATER_SPLICES = 64,          /* and a later one few of those */
  SPLICE_ATTEMPTS = 12,        /* at finding a place that has a fitting fragment */
  SPLICE_REPLACING_ODDS = 4,   /* that a turn takes another's place, instead of coming before it */
  REPEAT_BYTE_ODDS = 16,       /* that a turn of one byte is repeated: most are letters of a name */
  REPEAT_OFTEN_ODDS = 8,       /* that a turn is repeated many times, to fill a buffer or a table */
  REPEAT_DOUBLINGS = 9,        /* up to 512 times then */
  REPEAT_GROWTH_LIMIT = 4096,  /* and by at most this much */
  TAIL_NEAR_PLACES = 48,       /* an ending mostly goes near where the program gave up */
  TAIL_ANYWHERE_ODDS = 4,      /* and otherwise anywhere */
  COMPLETIONS = 12,            /* endings that are tried for an input that stops short */
  COMPLETION_DETOUR_EVERY = 3, /* so many-th of them need not come from a valid input */
};

/* ---- Stages ---- */

enum {
  CARVE_SHORT_ENOUGH = 48, /* for trimming to do the rest */
  CARVE_LARGE_SIZE = 8192, /* a fuzzer seldom hits the bytes that matter in a larger seed */
  CARVE_GROUPS = 4,        /* fewer take more rounds, and more take more runs in each */
  CARVE_LEAST_TURN = 4,    /* a loop with shorter turns reads characters, not parts */

  TRIM_CUT_LIMIT = 24,      /* in a round; the parent was short already, so a few do */
  TRIM_TURN_LIMIT = 6,      /* of those, turns of a loop */
  TRIM_BLOCK_COUNT = 4,     /* and equal blocks, for an input with no known parts */
  TRIM_LEAST_BLOCK = 4,     /* smaller cuts cost more runs than they save */
  TRIM_SHORT_ENOUGH = 24,   /* no second round below this */
  TRIM_WAITING_SIZE = 4096, /* a seed of this size is no burden to a fuzzer */
  TRIM_LONG_TAIL =
      128, /* what is left of one so long is cut again, as runs cost less than traces */
  TRIM_TAIL_STEPS = 12,
  TRIM_TAIL_FACTOR = 3, /* between the sizes of tail that are tried */

  LIGHTEN_LEAST_EVENTS = 4096, /* a shorter trace takes about a millisecond */
  LIGHTEN_LEAST_TESTS = 512,   /* of one field; no parser looks at a token so often */
  LIGHTEN_FIELD_LIMIT = 4,
  LIGHTEN_MOST_VALUE = 16, /* that a byte is lowered to */

  SURVIVE_BYTES = 4, /* that are tried for one crash: each costs a dozen new processes */
  SURVIVE_STEPS = 8, /* crashes in a row that are passed in one visit */

  FILLER_SAMPLE = 6,        /* a NUL among the last so many bytes marks an input as binary */
  FILLER_CONTRARY_ODDS = 8, /* of the other filler, as formats mix text and numbers */
  FILLER_RANDOM_ODDS = 4,   /* of random filler on a later visit, which the first has not tried */
  EXTEND_ANYWAY_ODDS = 8,   /* of filler that no event asks for: a library's reads leave none */

  HAVOC_MUTANTS = 96,         /* in a visit: one batch */
  HAVOC_STACK_DOUBLINGS = 3,  /* 1, 2 or 4 edits, as short inputs bear few */
  HAVOC_SIZE_DOUBLINGS = 6,   /* an edit covers up to 64 bytes, and mostly far fewer */
  HAVOC_REPEAT_DOUBLINGS = 4, /* a run of one byte is up to 8 times as long */
  HAVOC_STEP_LIMIT = 8,       /* added to a byte, or taken from it */
  HAVOC_INSERT_ODDS = 4,      /* that a new byte is inserted: most formats have fixed fields */
  HAVOC_SAME_OFFSET_ODDS = 4, /* of borrowing the same field of another binary input */
  HAVOC_WHOLE_TAIL_ODDS = 3,  /* of borrowing all the rest of it */

  RARE_MUTANTS_PER_FIXED_BYTE = 8, /* one for each bit of rarity */
  RARE_MUTANT_LIMIT = 512,         /* in a visit, so that a checksum does not take all the time */
  RARE_SHELF_SIZE = 64,            /* that wait for the fuzzer: about what it takes in a turn */

  LOOKAHEAD_STEPS = 4,          /* about the tokens of a phrase that shows nothing until its end */
  LOOKAHEAD_FORWARD_WEIGHT = 8, /* of a step that goes on where the last one ended */

  DESCEND_PATIENCE = 8,       /* steps that reach no new place, as in a list that only grows */
  DESCEND_EVENT_LIMIT = 4096, /* with more, the program is at work on its data, not on checks */
  DESCEND_SWERVING_ODDS = 8,  /* of not starting with the last decision, so that descents differ */

  PURSUIT_WEIGHT = 2,        /* it pays nothing until the last of many steps */
  PURSUIT_HUNTS = 256,       /* quarries for which the nearest input is kept */
  PURSUIT_AFRESH_ODDS = 4,   /* of not going on from that, as it may be a dead end */
  PURSUIT_PATIENCE = 6,      /* idle rounds of some 20 traces; the first pursuits get fewer */
  PURSUIT_CAUGHT_WEAR = 16,  /* pursuits that one which succeeds counts as */
  PURSUIT_TRIMMING_ODDS = 3, /* that an idle round goes on from its shortest input: junk adds up */
  PURSUIT_LEAST_NODES = 6, /* a smaller condition is of bytes as they are, which solving settles */
  PURSUIT_UNTRACED_WEAR = 4,   /* a test of untraced values is pursued so many times less often */
  PURSUIT_SPLICES = 16,        /* in a round, where there is no expression to go by */
  PURSUIT_FEW_SPLICES = 3,     /* and where there is one */
  PURSUIT_RESHAPING_ODDS = 2,  /* that the last branches before an untraced value are turned */
  PURSUIT_GROWTH_LIMIT = 1024, /* by splices; a count that needs more is extrapolated */

  GROW_CANDIDATES = 256, /* in a visit; they need no solver, so one trace serves many */
};
static const double CARVE_INVALID_FACTOR =
    3; /* a piece that draws a complaint must be so much less */
static const double CARVE_LOOP_SHARE = 0.75;        /* of the most that any state's turns consume */
static const double LIGHTEN_BREADTH_SHARE = 0.95;   /* a loop that runs less has fewer contexts */
static const double TRIM_WORTH_ANOTHER_ROUND = 0.6; /* a round that left less than this may again */

/* ---- Options ---- */

enum {
  OPTIONS_PHRASES_PER_NAME = 48, /* an option has seldom more keywords as values */
  OPTIONS_PHRASES_PER_SEED = 24, /* tried with it: about the runs of its other first stages */
  OPTIONS_AWAITED_PER_SEED = 8,  /* and those that its new branches wait on */
  OPTIONS_CONTENTS_PER_SEED = 8, /* other inputs that its own options are tried with */
  OPTIONS_GIVEN_EXEMPLARS = 8,   /* contents that each new option is tried with: of the user's, */
  OPTIONS_FOUND_EXEMPLARS = 3,   /* and of the search's, which are much alike */
  OPTIONS_KEYWORD_LIMIT = 64,    /* values that are read off one trace of an option */
  OPTIONS_COMMAND_WORDS = 12,    /* longer commands mostly contradict themselves */
  OPTIONS_REPEAT_ODDS = 4,       /* that an option comes twice, instead of being replaced */
  OPTIONS_FILE_ODDS = 16,        /* that a value becomes the input's file */
  OPTIONS_GUESS_SIZE_LIMIT = 24, /* a longer text of the program is no value */
  OPTIONS_STACK_DOUBLINGS = 3,   /* 1, 2 or 4 edits of a command */
  OPTIONS_BLOCKED_LIMIT = 3,     /* waiting branches that count: many wait on the input too */
  OPTIONS_PICKS_PER_COUNT = 512, /* between counts of those, each a walk over all names */
  OPTIONS_PARTNER_ATTEMPTS = 8,  /* at finding a condition that tests two options */
  SLOW_OPTION_ODDS = 16,         /* with fewer slow runs than one in so many, it is not the cause */
  WAITS_SLICE_LIMIT = 64,        /* values behind a condition; a long loop has many phis */
  WAITS_READER_LIMIT = 200,      /* a variable that more branches test is no option's */
  COMBINE_CANDIDATES = 96,       /* in a visit: one batch */
  COMBINE_BORROWING_ODDS = 4,    /* of starting from another entry's command */
  COMBINE_STEP_ODDS = 4,         /* that a visit has one of its candidates traced, and so kept */
  COMBINE_WEIGHT = 2,            /* as havoc's, which does the same for the content */
};
static const double OPTIONS_PRIOR_TRIES = 200;     /* in which a name is expected to win a seed */
static const double OPTIONS_STOPPER_WEIGHT = 0.05; /* another option may make it go on */
/* Of the time, for the slow runs of any one option: a program may have a dozen such. */
static const double SLOW_OPTION_ALLOWANCE = 0.05, SLOW_OPTION_SHARE = 0.01;

/* ---- Faults ---- */

enum {
  FAULTS_WEIGHT = 3,          /* most of its visits pay nothing that the bandit can see */
  FAULTS_CATCH_UP_VISITS = 8, /* after one entry's, towards its least share */
  SAMPLE_ODDS = 8, /* spreads the sanitizers' share of new sets of edges over many entries */
};
/* Of the time, even while urgent entries leave none to the bandit. */
static const double FAULTS_LEAST_SHARE = 0.1;
static const double REWARD_BUG = 30, REWARD_HEADROOM = 0.02; /* as against REWARD_SEED */
static const double COST_OF_ACCESS = 10e-9;                  /* in the checker */

/* ---- Guided paths ---- */

enum {
  GUIDED_START_SIZE = 64,   /* of the random input that each path starts from */
  GUIDED_START_LIMIT = 12,  /* earlier seeds that it may start from instead; each costs a run */
  GUIDED_PATIENCE = 24,     /* inputs traced without getting further: a phrase of a few tokens */
  WARM_START_LABELS = 1000, /* with so many, the plain program runs several times faster */
};
