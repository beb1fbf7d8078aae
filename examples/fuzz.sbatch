#!/bin/bash
# A campaign as a Slurm job array:
#
#   sbatch --array=1-8 --cpus-per-task=4 --time=4:00:00 fuzz.sbatch RESULTS [OPTION]... -- PROGRAM [ARG]...
#
# RESULTS and PROGRAM must be on a file system that every node has. Each task works in
# RESULTS/task-N, and trades inputs with the others through RESULTS/shared. A task that is requeued,
# or submitted again, resumes. The options are those of byway fuzz.
#
#SBATCH --job-name=byway
#SBATCH --array=1-4
#SBATCH --requeue
#SBATCH --signal=B:INT@60
set -euo pipefail
results=${1:?name a folder for the results}
shift
mkdir -p "$results/shared"

# After exec, the signal that comes before the time limit reaches byway, which then writes its report.
exec byway fuzz --attach "$results/shared" -o "$results/task-$SLURM_ARRAY_TASK_ID" \
  -j "${SLURM_CPUS_PER_TASK:-1}" "$@"
