# Scores estimates of rarity against the runs that a fuzzer needed, for bench/rarity.

# Ranks from 0, with ties given their mean.
def ranks:
  to_entries | group_by(.value)
  | reduce .[] as $tie ({next: 0, ranks: []};
      (.next + ($tie | length - 1) / 2) as $rank
      | .next += ($tie | length) | reduce $tie[].key as $index (.; .ranks[$index] = $rank))
  | .ranks;

def centred: (add / length) as $mean | map(. - $mean);
def dot($other): [., $other] | transpose | map(.[0] * .[1]) | add;

# Spearman's rank correlation of two lists.
def rho($a; $b):
  ($a | ranks | centred) as $x | ($b | ranks | centred) as $y
  | (($x | dot($x)) * ($y | dot($y)) | sqrt) as $scale
  | if $scale > 0 then ($x | dot($y)) / $scale else null end;

# The chance that an outcome which was missed has a higher estimate than one which was not.
def auc($estimates; $missed):
  [[($estimates | ranks), $missed] | transpose[] | select(.[1])[0]] as $ranks
  | ($ranks | length) as $count | (($missed | length) - $count) as $others
  | if $count * $others > 0 then (($ranks | add) - $count * ($count - 1) / 2) / $count / $others
    else null end;

def two_places: if . then . * 100 | round / 100 else "-" end;

# The input is the report on the reference, then for each trial the run that first took each outcome.
def scores($never):
  [[.[0].outcomes, (.[1:] | transpose)] | transpose[]
   | select(.[0].dependent and .[0].bits) | .[0] + {run: (.[1] | sort | .[length / 2 | floor])}]
  | map(.run) as $runs | map(.run == $never) as $missed
  | [length, ($missed | map(select(.)) | length),
     (map(.bits), map(.weight), map(.model_bits // infinite)
      | "\(rho(.; $runs) | two_places) / \(auc(.; $missed) | two_places)")];

def side_key: "\(.file):\(.line):\(.column):\(.side)";

# Of a listing of paths. The branches in a macro share their place, so all of them must be covered.
def count_covered($outcomes):
  ($outcomes | group_by(side_key) | map({key: (.[0] | side_key), value: all(.covered)}) | from_entries)
    as $covered
  | [.paths[] | select($covered[.outcome | side_key])] | length;

def row: "| " + (map(tostring) | join(" | ")) + " |";
