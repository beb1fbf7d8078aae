/* A task's place in a Slurm array. */
#pragma once

#include <stdint.h>

/* How many tasks this process's array has; 0 if it is in none. */
uint32_t slurm_task_count(void);

/* A number below that count, which no other task that shares `folder` gets. */
uint32_t slurm_task_index(const char *folder);
