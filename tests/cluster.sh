#!/bin/bash
# Runs examples/fuzz.sbatch on a real Slurm. That needs root, so `make test-cluster` runs it, and
# `make test` does not. The daemons get a network namespace whose only interface is loopback, and
# their own key, settings and state; a Slurm that the machine has is left alone.
if [[ ${1-} != --inside ]]; then
  as_root=()
  ((EUID == 0)) || as_root=(sudo "BYWAY_BIN=${BYWAY_BIN-}")
  exec "${as_root[@]}" unshare --net --uts bash "$0" --inside
fi
shift
# shellcheck source=campaign.sh
source "$(dirname "$0")/campaign.sh"
PATH=$PATH:/usr/sbin
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, the resolver takes IPv4 to be absent

configure() {
  mkdir state spool
  cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES
END
  export SLURM_CONF=$PWD/slurm.conf
}

has_no_jobs() {
  local jobs
  jobs=$(squeue --noheader) && [[ ! $jobs ]]
}

is_idle() {
  [[ $(sinfo --noheader --format=%T) == idle ]]
}

stop_slurm() {
  if timeout 10 scancel --partition=main; then (await has_no_jobs) || true; fi
  jobs -p | xargs -r kill || true
  wait
}

start_slurm() {
  configure
  trap stop_slurm EXIT
  touch stdout
  mungekey --create --keyfile="$PWD/munge.key"
  munged --foreground --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
    --pid-file="$PWD/munged.pid" --seed-file="$PWD/munge.seed" >>stderr 2>&1 &
  await test -S munge.socket
  slurmctld -D >>stderr 2>&1 &
  slurmd -D -N localhost >>stderr 2>&1 &
  await is_idle
}

test_two_tasks_share_a_campaign_and_one_is_lost() {
  byway-cc -fsanitize=fuzzer "$programs/faults.c" -o faults
  start_slurm
  local job
  job=$(sbatch --parsable --array=1-2 "$root/examples/fuzz.sbatch" results --labels none -- ./faults)
  await has_files 4 'results/task-1/crashes/*'
  await has_files 4 'results/task-2/crashes/*'
  await has_files 2 'results/task-*/fuzzer/afl/1/fuzzer_stats'

  sha1sum results/task-2/crashes/* results/shared/* >saved
  scancel --signal=KILL --batch "${job}_2"
  scancel --signal=INT --batch "${job}_1"
  await has_no_jobs
  sha1sum --quiet -c saved
  expect_text "slurm-${job}_1.out" "peers"
  expect_text results/task-1/report.html '<html'
  expect_named_by_content results/shared/* results/task-*/seeds/*
  ! grep -lzx "SLURM_ARRAY_JOB_ID=$job" /proc/[0-9]*/environ 2>/dev/null || fail "a process lives on"

  expect_status 0 byway fuzz --runs 1 -i results/shared -i results/task-2/crashes -o merged --json \
    -- ./faults
  expect_json stdout ".counts.crashes == 4 and .branches.given == $(
    jq .branches.covered results/task-1/run.json)"
}

run_tests
