# The table of bench/ablation. A line is one search, `without` a part or with all of them (""), or
# else the test cases that are `unsolved` without a part.

include "figures";

def searches($without): map(select(.target and .without == $without));

def part_names: map(.without | select(. != "")) | unique[];

def percent_change($now; $before):
  (($now / $before - 1) * 1000 | round / 10) as $change
  | if $change > 0 then "+\($change)%" elif $change < 0 then "\($change)%" else "0%" end;

# For each target, the searches without the part and those with every part.
def comparisons($part):
  [(searches($part) | group_by(.target)), (searches("") | group_by(.target))]
  | transpose[] | {without: .[0], full: .[1]};

# A part pays if the median without it is below the worst search with it.
def pays: (.without | median_of(.covered)) < (.full | map(.covered) | min);

def change_of(figure): percent_change(.without | median_of(figure); .full | median_of(figure));

def idle_parts: part_names as $part | select(any(comparisons($part); pays) | not) | $part;

def unsolved($part):
  map(select(.without == $part) | .unsolved | values) | first
  | if . == null then "" elif . == [] then "none" else join(", ") end;

def part_row($part):
  [$part, (searches($part)[0].kind),
   (comparisons($part) | if pays then "**\(change_of(.covered))**" else change_of(.covered) end),
   percent_change([comparisons($part).without | median_of(.cpu_seconds)] | add;
                  [comparisons($part).full | median_of(.cpu_seconds)] | add),
   unsolved($part)];

def ablation:
  (searches("") | group_by(.target)) as $full
  | [["without", "kind", $full[][0].target, "CPU time", "test cases lost"],
     ["nothing", "", ($full[] | median_of(.covered) | round),
      "\($full | map(median_of(.cpu_seconds)) | add | round) s", ""],
     ["its range", "", ($full[] | map(.covered) | "\(min) to \(max)"), "", ""]]
    + ([part_row(part_names)] | sort_by(.[1]))
  | table;
