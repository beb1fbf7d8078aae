# shellcheck shell=bash
# Fetches and unpacks Debian's source packages.

# The machine's first Debian mirror, as a source of source packages.
source_list() {
  # shellcheck disable=SC2016 # the fields are apt's
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
    'Identifier: Packages' | sed -n 1p
}

# Uses a private package list, so the machine's own set-up stays as it is.
download() {
  local apt=$ARENA/apt
  local options=(-qq "-oDir::Etc::SourceList=$apt/sources.list" "-oDir::Etc::SourceParts=$apt/parts"
    "-oDir::State::Lists=$apt/lists" "-oDir::Cache=$apt/cache")
  if ! compgen -G "$apt/lists/*Sources*" >/dev/null; then
    mkdir -p "$apt"/{parts,lists/partial,cache/archives/partial}
    source_list >"$apt/sources.list"
    apt-get "${options[@]}" update
  fi
  mkdir -p "$ARENA/src"
  (cd "$ARENA/src" && apt-get "${options[@]}" source --download-only "$1")
}

# unpack PACKAGE: leaves the working directory in $out/PACKAGE, a fresh copy of its upstream source.
unpack() {
  local pattern=$ARENA/src/$1'_*.orig.tar.*[z2]'
  compgen -G "$pattern" >/dev/null || download "$1"
  rm -rf "${out:?}/$1"
  mkdir "$out/$1"
  tar -xf "$(compgen -G "$pattern" | sort -V | tail -n 1)" -C "$out/$1" --strip-components=1
  cd "$out/$1" || exit
}
