#!/bin/bash
# --attach: joining another's AFL++, and campaigns that share a folder.
# shellcheck source=../campaign.sh
source "$(dirname "$0")/../campaign.sh"

test_seeds_joins_a_running_afl_fuzz() {
  byway build --for afl -o locked.afl -- "$programs/locked.c"
  mkdir in
  printf '%16s' '' >in/blank
  export AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1
  afl-fuzz -M main -E 300 -i in -o sync -- ./locked.afl >log
  expect_status 0 byway seeds --attach sync -o out --target unlocked --json -- "$programs/locked.c"
  expect_json stdout '.branches.given > 0'
  has_files 1 'sync/byway-*/queue/id:000000,*'

  AFL_IMPORT_FIRST=1 afl-fuzz -M main -E 1000 -i - -o sync -- ./locked.afl >log
  local file
  for file in sync/main/queue/*sync:byway*; do ./locked.afl <"$file" || true; done >said
  expect_text said unlocked

  find sync/byway-*/queue -type f | sort >before
  expect_status 0 byway seeds --attach sync/main -o out --target unlocked -- "$programs/locked.c"
  find sync/byway-*/queue -type f | sort | cmp - before
}

test_tasks_trade_through_a_plain_folder() {
  mkdir shared
  export SLURM_ARRAY_TASK_COUNT=2 SLURM_ARRAY_TASK_MIN=4 SLURM_ARRAY_TASK_STEP=2
  start env SLURM_ARRAY_TASK_ID=6 byway fuzz --attach shared -o second --target unsealed \
    "${quick[@]}" -- "$programs/sealed.c"
  await has_files 1 'shared/*'
  SLURM_ARRAY_TASK_ID=4 byway fuzz --attach shared -o first --target unsealed --engine libfuzzer \
    "${quick[@]}" -- "$programs/sealed.c"
  wait "$campaign"
  expect_json second/run.json '.campaign.found_by.peers.branches > 0 and .seed != 0'
  expect_json first/run.json '.campaign.found_by.peers.branches > 0 and .seed == 0'
  expect_named_by_content shared/*
}

test_folders_that_cannot_be_attached_to() {
  expect_status 1 byway seeds --attach nowhere -- "$programs/locked.c"
  expect_text stderr "no folder 'nowhere'"
  byway seeds --runs 1 -o out -- "$programs/locked.c"
  expect_status 1 byway seeds --attach out -- "$programs/locked.c"
  expect_text stderr "output folder of a byway"
}

run_tests
