#!/bin/bash
# Untidy corpora, folders and programs get the right result or a message that names the cause, and
# nothing of the user's is lost.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
programs=$root/tests/programs/untidy
byway-cc -fsanitize=fuzzer "$programs/locked.c" -o "$work/locked"

# seeds STATUS OPTION...: a short search on the locked harness ends with STATUS.
seeds() {
  expect_status "$1" byway seeds --runs 300 "${@:2}" -- "$work/locked"
}

# listing FOLDER: its names, sizes and times, to see that nothing in it changed.
listing() {
  find "$1" -printf '%p %s %T@\n' | sort
}

test_a_missing_corpus() {
  seeds 1 -i absent
  expect_text stderr "cannot read the corpus 'absent'"
  [[ ! -e byway-out ]]
}

test_an_empty_corpus() {
  mkdir corpus
  seeds 0 -i corpus --json
  expect_text stderr "no inputs in 'corpus'"
  [[ $(ls byway-out/seeds) ]]
}

test_an_untidy_corpus() {
  mkdir -p 'corpus/a b/çà'
  printf sesame >$'corpus/a b/çà/new\nline'
  : >corpus/empty
  truncate -s 50G corpus/huge
  ln -s nowhere corpus/dangling
  ln -s .. 'corpus/a b/loop'
  mkfifo corpus/pipe
  listing corpus >before
  seeds 0 -i corpus --target inside
  expect_text stderr "'corpus/huge': it is larger than --max-size"
  expect_text stderr "'corpus/dangling': it is a link to nothing"
  expect_text stderr "'corpus/pipe': it is no regular file"
  listing corpus | cmp - before
  seeds 3 --target inside -o without-the-corpus
}

test_an_output_folder_with_other_files() {
  mkdir corpus
  printf sesame >corpus/only-copy
  listing corpus >before
  seeds 1 -o corpus
  expect_text stderr 'byway did not make it'
  seeds 1 -i corpus -o corpus
  seeds 1 -o corpus/only-copy
  expect_text stderr 'is not a folder'
  listing corpus | cmp - before
}

test_the_output_as_the_corpus() {
  seeds 0
  listing byway-out/seeds | cut -d ' ' -f 1 >before
  seeds 0 -i byway-out
  seeds 0 -i byway-out/seeds
  xargs ls -d <before
}

test_files_that_the_user_put_in_the_output_stay() {
  seeds 0
  echo mine | tee byway-out/{notes,seeds/mine,crashes/mine,reports/mine}
  seeds 0
  expect_equal "$(cat byway-out/{notes,seeds/mine,crashes/mine,reports/mine} | xargs)" \
    'mine mine mine mine'
}

test_a_damaged_or_newer_output() {
  seeds 0
  listing byway-out/seeds >before
  jq '.format = 99' byway-out/run.json >newer
  truncate -s 20 byway-out/run.json
  seeds 1
  expect_text stderr 'run.json cannot be read'
  mv newer byway-out/run.json
  seeds 1
  expect_text stderr 'a newer byway'
  listing byway-out/seeds | cmp - before
}

test_an_output_in_use() {
  mkdir byway-out
  expect_status 1 flock byway-out byway seeds --runs 300 -- "$work/locked"
  expect_text stderr 'another byway is writing'
}

test_places_that_cannot_be_read_or_written() {
  cp -r "$(dirname "$(command -v byway)")"/../{bin,lib} "$work/locked" .
  mkdir -m 555 closed
  mkdir corpus
  install -m 0 /dev/null corpus/secret
  expect_status 1 as_stranger bin/byway seeds -o closed ./locked
  expect_text stderr 'Permission denied'
  expect_status 1 as_stranger bin/byway seeds -o closed/new ./locked
  expect_text stderr "cannot create the directory 'closed/new'"
  expect_status 0 as_stranger bin/byway seeds --runs 300 -i corpus ./locked
  expect_text stderr "'corpus/secret': Permission denied"
}

test_an_output_file_that_is_private_or_a_stream() {
  install -m 600 /dev/null private
  byway graph -o private -- "$work/locked"
  expect_equal "$(stat -c %a private)" 600

  ln -s /proc/self/fd/1 out
  echo before >log
  byway graph -o out -- "$work/locked" >>log
  cat <(echo before) private | cmp - log

  ln -s /proc/self/fd/3 three
  exec 3<>deleted
  rm deleted
  byway graph -o three -- "$work/locked"
  [[ -L three ]]
  cmp private - <&3
}

test_a_full_disk() {
  unshare -rm true || return 0 # it takes a mount namespace of our own
  mkdir small
  # shellcheck disable=SC2016
  expect_status 1 unshare -rm bash -c 'mount -t tmpfs -o size=8k tmpfs small || exit 9
    byway seeds --runs 300 -o small/out -- "$0"; status=$?; cp -a small kept; exit $status' \
    "$work/locked"
  expect_text stderr 'No space left on device'
  expect_json kept/out/run.json '.tool == "byway"'
  expect_equal "$(find kept -name '.byway-*')" ''
  seeds 0 -o kept/out
}

test_dictionaries_as_people_save_them() {
  printf '\xef\xbb\xbf# caf\xe9\r\n\r\n  kw@1 = "ses\\x61me" # the "key"\r\n"\xe9t\xe9"\r\n' >words
  printf '"%0200d"\r\n"back\\\\slash"' 0 >>words
  expect_status 0 byway seeds --runs 20000 -x words --target inside -- "$work/locked"
  printf '"fine"\nsesame\n' >bare
  seeds 0 -x bare
  expect_text stderr 'warning: bare:2: there is no word in double quotes; this line is skipped'
  printf '# no word\nsesame\n' >prose
  seeds 1 -x prose
  expect_text stderr 'prose:2:'
  printf '\xff\xfe"\0a\0"\0' >utf-16
  seeds 1 -x utf-16
  expect_text stderr UTF-16
}

test_label_tables_and_patches_as_people_save_them() {
  printf 'int f(int n) {\r\n  if (n > 2) /* caf\xe9 */\r\n    return 1;\r\n  return n > 1;\r\n}\r\n' >a.c
  printf '\xef\xbb\xbf1,covered,DC,a.c:2\r\n\r\n# caf\xe9\r\n2,unknown,DC,a.c:2\r\n' >a.labels
  byway label --labels dc --read-labels a.labels --json a.c >report
  expect_json report '[.list[].state] == ["left_out", "kept", "kept", "kept"]'
  printf '%s\r\n' $'\xef\xbb\xbf--- a/a.c' '+++ b/a.c' '@@ -3,2 +3,2 @@' '' $'-  caf\xe9' \
    '+  return n > 1;' '' >a.diff
  byway label --labels dc --diff a.diff --json a.c >report
  expect_json report '[.list[].predicate] == ["n > 1", "!(n > 1)"]'
}

test_inputs_and_traces_beyond_their_limits() {
  seeds 2 --max-size 2000000000
  expect_text stderr '--max-size'
  expect_status 0 byway seeds --runs 300 --target inside -- "$programs/long.c"
  expect_text "byway-out/seeds/$(jq -r '.targets[0].seed' byway-out/run.json)" sesame
}

test_a_tool_that_writes_files_and_deletes_its_input() {
  byway-cc "$programs/converter.c" -o converter
  mkdir etc corpus
  printf 'M4gk' >etc/settings
  echo mine | tee notes corpus/sample
  expect_status 0 byway seeds --runs 2000 -i corpus --target converted --json -- ./converter @@
  expect_json stdout '.crashes == []'
  expect_equal "$(cat notes corpus/sample | xargs)" 'mine mine'
  [[ ! -e result && ! -e parts ]]
}

test_a_program_that_scribbles_over_shared_memory() {
  for seed in 1 2 3; do
    expect_status 0 byway seeds --runs 600 --seed $seed -t 200 -o $seed -- "$programs/scribbler.c"
    [[ $(ls $seed/seeds) ]]
  done
}

test_a_program_with_ifuncs_threads_and_a_plugin() {
  echo 'int host(int); int plugin(int x) { return host(x); }' >plugin.c
  cc -shared -fPIC plugin.c -o plugin.so
  byway-cc -O2 -rdynamic "$programs/host.c" -o host
  expect_status 0 byway seeds --runs 2000 --target chosen --json -- ./host @arg
  expect_json stdout '.crashes == []'
}

test_an_oss_fuzz_build() {
  cp "$root"/tests/programs/project/* .
  cp "$programs/fuzzer.cc" harness.cc
  local flags='-O1 -gline-tables-only -fsanitize=address,fuzzer-no-link'
  CC=byway-cc CXX=byway-c++ CFLAGS=$flags CXXFLAGS="$flags -stdlib=libc++" \
    LIB_FUZZING_ENGINE=-fsanitize=fuzzer OUT=$PWD bash -eu build.sh
  expect_status 0 byway seeds --runs 50000 --target accepted -- ./fuzzer
  ./fuzzer -runs=0 byway-out/seeds
}

test_input_is_followed_through_the_strings_of_libstdcxx() {
  byway-cc -c "$root/tests/programs/project/check.c"
  byway-c++ -fsanitize=fuzzer,address "$programs/fuzzer.cc" check.o -o fuzzer
  expect_status 0 byway seeds --runs 50000 --target accepted -- ./fuzzer
}

run_tests
