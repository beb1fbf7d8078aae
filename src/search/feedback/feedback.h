/* Decides what a run's findings are worth.
 *
 * The probes share a map of the features that they have seen, and report only what is new in it
 * (see abi/probe.h). Each kind of feedback (see kind.h) then says how telling that is. Threads may
 * share a Feedback. */
#pragma once

#include "search/core/entry.h"
#include "search/core/setting.h"
#include "search/feedback/reaching.h"

typedef struct Feedback Feedback;

/* The arguments must outlive the result. */
Feedback *feedback_new(const Setting *setting, const Seeds *seeds, const Reaching *reaching,
                       Error *error);
void feedback_free(Feedback *feedback);

/* The memory file for the probes' map. */
int feedback_seen_file(const Feedback *feedback);

/* Notes the findings as seen, and fills in the entry's `rank`, `kept_by`, `new_features`, `is_seed`
 * and `distance`. Its `origin` must be there. With RANK_NONE it is not worth keeping. */
void feedback_judge(Feedback *feedback, const Findings *findings, Entry *entry);

/* The feedback whose record the run breaks, or PART_NONE. */
PartId feedback_judge_record(Feedback *feedback, const Job *job);

bool feedback_has_seen(const Feedback *feedback, uint32_t point, CoverageMap map);

/* Whether a run that crashed or hung got to a point that no such run did. Ask before judging it. */
bool feedback_is_new_fault(const Feedback *feedback, const Findings *findings);

/* Whether the entry reached a point that no seed covers yet. */
bool feedback_is_unconfirmed(const Feedback *feedback, const Entry *entry);

/* Has the probes report such points again, as another input may reach them by itself. */
void feedback_doubt(Feedback *feedback, const Entry *entry);

/* The first of the points that turned out to mean nothing: the exit statuses other than 0, where
 * the program has too many. Otherwise the count of points. */
uint32_t feedback_first_ignored(const Feedback *feedback);

/* Lets all but what is covered count as new again. */
void feedback_restart(Feedback *feedback);
