/* The builds of a program that the search runs. */
#pragma once

#include "program/program.h"

extern const Variant variant_probe;  /* counts outcomes, at nearly native speed */
extern const Variant variant_tracer; /* records how branches depend on the input */

/* For solving faults; see abi/check.h. */
extern const Variant variant_checker;         /* measures how close operations come to a fault */
extern const Variant variant_checking_tracer; /* that and the tracer in one */
