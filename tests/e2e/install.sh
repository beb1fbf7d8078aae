#!/bin/bash
# An installed byway stands alone, and brings its man pages and completion.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
build=$(dirname "$(dirname "$(command -v byway)")")

commands() {
  byway --help | awk '/^  [a-z]/ { print $1 }'
}

long_options() {
  byway "$1" --help | sed -nE 's/^  (-., |    )(--[a-z0-9-]+).*/\2/p'
}

test_a_moved_installation_works_for_another_user() {
  cmake --install "$build" --prefix "$PWD/first"
  mv first 'sécond place'
  ln -s "$PWD/sécond place/bin/byway" link
  expect_status 0 as_stranger ./link doctor --json
  expect_json stdout '.format == 1 and .ok and (.checks[] | select(.name == "variants").ok)'
  diff -r "$build/lib" 'sécond place/lib'
  readelf -d 'sécond place'/bin/* >dynamic
  expect_status 1 grep -F "$build" dynamic
}

# A small project stands in for byway's build, whose list of installed files must not be replaced.
test_make_installs_and_uninstalls() {
  local make=(make -C "$root" -o packages BUILD="$PWD/out") tilde='~'
  printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(small NONE)' \
    'install(FILES CMakeLists.txt DESTINATION share)' >CMakeLists.txt
  cmake -G Ninja -B out
  HOME="$PWD/my home" "${make[@]}" install PREFIX="$tilde/.local"
  expect_equal "$(find 'my home' -type f)" 'my home/.local/share/CMakeLists.txt'
  "${make[@]}" uninstall
  HOME=$PWD "${make[@]}" install PREFIX=/opt DESTDIR="$tilde/stage"
  expect_equal "$(find 'my home' stage -type f)" stage/opt/share/CMakeLists.txt
  "${make[@]}" uninstall DESTDIR="$PWD/stage"
  expect_equal "$(find stage -type f)" ''
}

test_the_package() {
  cpack --config "$build/CPackConfig.cmake" -B out
  dpkg-deb --field out/*.deb Depends >depends
  expect_text depends libz3
  expect_text depends lld-
  dpkg-deb --extract out/*.deb root
  ls root/usr/share/{man/man1/byway.1.gz,zsh/vendor-completions/_byway,doc/byway/copyright}
  expect_status 0 root/usr/bin/byway doctor
}

test_doctor_says_what_to_install() {
  mkdir bin
  ln -s "$(command -v byway)" "$(command -v ld)" bin
  expect_status 0 env PATH="$PWD/bin" byway doctor
  expect_text stdout 'apt-get install afl++ graphviz'
  expect_text stdout 'is ready'
}

test_doctor_fails_without_the_runtime() {
  mkdir bin
  cp "$build"/bin/byway{,-cc} bin
  expect_status 1 bin/byway doctor
  expect_text stdout 'Install byway again'
  expect_text stderr 'these do not work: variants'
}

test_man_pages_have_every_option() {
  local pages=$build/share/man/man1 command option
  expect_equal "$(groff -man -ww -z "$pages"/* 2>&1)" ''
  expect_equal "$(grep '^BYWAY_' "$pages/byway-cc.1" | sort | uniq -d)" ''
  for command in $(commands); do
    expect_text "$pages/byway.1" "byway\\-$command"
    groff -man -Tascii -P-cbou -rLL=200n "$pages/byway-$command.1" >page
    for option in $(long_options "$command"); do
      expect_text page "$option"
    done
  done
}

# complete_bash WORD...: what bash offers for the last word.
complete_bash() {
  # shellcheck disable=SC1091
  source "$build/share/bash-completion/completions/byway"
  COMP_WORDS=(byway "$@") COMP_CWORD=$#
  set +e
  _byway
  echo "${COMPREPLY[*]}"
}

test_bash_completion() {
  expect_equal "$(complete_bash doc)" doctor
  expect_equal "$(complete_bash label --only-fu)" --only-function
  expect_equal "$(complete_bash build --for c)" cmplog
  expect_equal "$(complete_bash build --for = l)" libfuzzer
  expect_equal "$(complete_bash label -o '')" '' # which leaves it to file names
  expect_equal "$(complete_bash label a.c -- --only-fu)" ''
  for command in $(commands); do
    expect_equal "$(complete_bash "$command" --)" "$(long_options "$command" | xargs)"
  done
}

# complete_zsh LINE: what a real zsh makes of LINE and a tab.
complete_zsh() {
  # shellcheck disable=SC2016
  timeout 60 zsh -fc '
    zmodload zsh/zpty
    zpty shell zsh -fi
    zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -uD"
    zpty -w shell "byway() { print -r -- \"\$*\" >line; print END\$?; }"
    zpty -w shell "$2"$'\''\t'\''
    zpty -r shell screen "*END0*"
    zpty -d shell' zsh "$build/share/zsh/site-functions" "$1"
  cat line
}

test_zsh_completion() {
  expect_equal "$(complete_zsh 'byway doc')" doctor
  expect_equal "$(complete_zsh 'byway label --no-p')" 'label --no-prune'
  expect_equal "$(complete_zsh 'byway build --for cm')" 'build --for cmplog'
}

run_tests
