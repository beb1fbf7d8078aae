# The tables of bench/plateau and bench/parts.

include "figures";

def additions($start):
  group_by(.runner)
  | (.[] | select(.[0].runner == "afl") | median_of(.covered) - $start) as $by_afl
  | [["target", "runner", "seconds", "start", "added", "range", "to AFL++"],
     (.[] | (median_of(.covered) - $start) as $added
      | [.[0].target, .[0].runner, .[0].seconds, $start, ($added | round),
         (map(.covered - $start) | "\(min) to \(max)"), ratio($added; $by_afl)])]
  | table;

def part_coverage:
  (map(.target) | unique) as $targets
  | [["", $targets[]],
     (group_by(.index)[] | [.[0].part, (group_by(.target)[] | median_of(.covered) | round)])]
  | table;

# A run that misses a fault counts as endless, so a median needs most runs to have found it.
def fault_seconds($fault):
  median_of(.faults[$fault] // 1e99) | if . > 1e9 then "-" else . * 10 | round / 10 end;

def part_faults:
  (map(.faults | keys[]) | unique) as $faults
  | [["", "found", $faults[]],
     (group_by(.index)[] | [.[0].part, median_of(.faults | length), fault_seconds($faults[])])]
  | table;

def parts: part_coverage, (map(select(.faults)) | select(length > 0) | "", part_faults);
