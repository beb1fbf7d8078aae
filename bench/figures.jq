# Turns the lines that bench/race and bench/prepare print into Markdown tables of medians.

def median:
  sort | if length == 0 then 0 else (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2 end;

def median_of(figure): map(figure) | median;

def hundredths: . * 100 | round | "\(. / 100 | floor).\(. % 100 + 100 | tostring | .[1:])";

def ratio($a; $b): if ($b // 0) > 0 then $a / $b | hundredths else "-" end;

# An array of rows, the first of which holds the headings.
def table:
  map(map(tostring))
  | (transpose | map(map(length) | max)) as $widths
  | [.[0], ($widths | map("-" * .))] + .[1:]
  | .[]
  | [., $widths] | transpose | map(.[0] + (" " * (.[1] - (.[0] | length) + 1)))
  | "| " + join("| ") + "|";

def is_fuzzer: .runner | startswith("byway") | not;

def race_rows:
  group_by(.runner)
  | (map(select(.[0] | is_fuzzer) | median_of(.covered)) | max) as $best
  | .[]
  | [.[0].target, .[0].runner, .[0].seconds, (median_of(.covered) | round),
     (map(.covered) | "\(min) to \(max)"), ratio(median_of(.covered); $best),
     (median_of(.runs_per_second) | round), (median_of(.peak_megabytes) | round),
     (median_of(.seeds) | round), (median_of(.median_size) | round),
     (select(.[0].bugs) | median_of(.bugs))];

def races:
  [["target", "runner", "seconds", "covered", "range", "to best fuzzer", "runs/s", "peak MB",
    "seeds", "median bytes", (select(.[0].bugs) | "bugs")],
   (group_by(.target)[] | race_rows)]
  | table;

def preparations:
  [["target", "-O2 build, s", "first preparation, s", "ratio", "start from the cache, s"],
   (.[] | [.target, (.build_seconds, .first_seconds | hundredths),
           ratio(.first_seconds; .build_seconds), (.cached_seconds | hundredths)])]
  | table;

def conditions: "From \(.[0].start). Versions: \(map(.version) | unique | join("; ")).";

def report:
  (map(select(.runner)) | races, "", conditions),
  (map(select(.first_seconds)) | select(length > 0) | "", preparations);
