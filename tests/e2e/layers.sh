#!/bin/bash
# scripts/check-layers passes the tree, and notices each way of breaking the table in a small one.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

small_tree() {
  mkdir -p src/{base,model/cfg,model/paths,search}
  touch src/{base/text.h,model/{core,guide}.h,model/cfg/build.h,model/paths/rank.h,search/search.h}
  cat >src/LAYERS <<'END'
# A comment.
base:

model/core (core.*): base
model/cfg: model/core
model/paths: model/cfg
model: model/paths
search: base model/*
END
}

# refused TEXT: the check fails, and says TEXT.
refused() {
  expect_status 1 "$root/scripts/check-layers" src
  expect_text stderr "$1"
}

# refused_include FILE HEADER TEXT: HEADER has its quotes or brackets.
refused_include() {
  echo "#include $2" >"src/$1"
  refused "$3"
  : >"src/$1"
}

test_the_tree_passes() {
  expect_status 0 "$root/scripts/check-layers" "$root/src"
}

test_what_the_table_allows() {
  small_tree
  printf '#include "%s"\n' base/text.h model/{core,guide,cfg/build}.h search/search.h MADE.h >src/search/search.c
  printf '#include <%s>\n' stdio.h sys/stat.h base/text.h >src/model/core.c
  echo '#include "model/core.h"' >src/model/cfg/build.c
  expect_status 0 "$root/scripts/check-layers" src
}

test_what_the_table_does_not_allow() {
  small_tree
  refused_include base/text.h '"search/search.h"' 'not let base use search'
  refused_include base/text.h '<search/search.h>' 'not let base use search'
  refused_include model/cfg/build.h '"model/paths/rank.h"' 'not let model/cfg use model/paths'
  refused_include model/cfg/build.h '"model/guide.h"' 'not let model/cfg use model'
  refused_include model/core.h '"model/guide.h"' 'not let model/core use model'
  refused_include model/paths/rank.h '"base/text.h"' 'not let model/paths use base'
}

test_a_header_named_from_elsewhere() {
  small_tree
  refused_include base/text.h '"../search/search.h"' 'by its path from the top'
  refused_include model/core.h '"guide.h"' 'by its path from the top'
}

test_a_table_with_a_cycle() {
  small_tree
  sed -i 's/^base:/base: search/' src/LAYERS
  refused 'base may not use search, which is not above it'
}

test_a_table_that_has_fallen_behind() {
  small_tree
  mkdir src/search/stages
  touch src/search/stages/havoc.c
  rm -r src/model/{core.h,paths}
  printf 'base:\nno colon\n' >>src/LAYERS
  refused 'search/stages needs a row'
  expect_text stderr 'no folder model/paths'
  expect_text stderr 'no file model/core.*'
  expect_text stderr 'base has two rows'
  expect_text stderr "cannot read 'no colon'"
}

test_too_many_loose_files() {
  small_tree
  touch src/model/part{1..10}.c
  expect_status 0 "$root/scripts/check-layers" src
  touch src/model/part11.c
  refused '13 files lie loose in model'
}

run_tests
