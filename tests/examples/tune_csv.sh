#!/usr/bin/env bash
# End-to-end tests of the tune_csv example: tune_csv.sh PROGRAM DATA_FOLDER. The generated files follow exact formulae,
# from which the expected values come.
set -euo pipefail
export LC_ALL=C

program=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
data=$(cd "$2" && pwd)
fixtures=$(cd "$(dirname "$0")/../fixtures/models" && pwd)
files=$fixtures/../files
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  printf 'tune_csv %s: %s\n' "$arguments" "$1"
  cat out err
  exit 1
}

run() {
  arguments=$*
  "$program" "$@" >out 2>err || fail "it failed"
}

says() { grep -qF -- "$1" "${2:-out}" || fail "it does not say: $1"; }
never_says() { ! grep -qF -- "$1" out || fail "it says: $1"; }

# near VALUE EXPECTED [RELATIVE_TOLERANCE]
near() {
  awk -v a="$1" -v b="$2" -v t="${3:-1e-6}" 'BEGIN { exit !(a != "" && (a - b) ^ 2 <= (t * b) ^ 2) }' ||
    fail "'$1' is not $2"
}

# The first number in the last table row with this name.
value_of() { awk -F '  +' -v name="$1" '$2 == name { value = $3 } END { print value }' out; }

# cell ROW COLUMN, of printed CSV, where the header is row 0.
cell() { awk -F , -v i="$1" -v j="$2" 'NR == i + 1 { print $j }' out; }

# refuses MESSAGE ARGUMENT...
refuses() {
  local status=0
  arguments=${*:2}
  "$program" "${@:2}" >out 2>err || status=$?
  ((status == 1 && $(wc -l <err) == 1)) || fail "it must exit with 1 and one line of error"
  says "$1" err
}

# generate HEADER ROWS STATEMENT: runs the awk statement for i from 1.
generate() { awk -v OFS=, -v header="$1" -v rows="$2" "BEGIN { print header; for (i = 1; i <= rows; i++) { $3 } }"; }

run --help
says "Usage: tune_csv FILE --target COLUMN"

# price = 7 + 3 area - 0.002 distance, and 10 more in the south. The other columns are no features.
generate id,sold,remark,unit,area,distance,side,price 60 '
  area = i % 11; distance = 1000 * (i % 7); south = i % 3 == 0
  print i, "2024-01-0" (1 + i % 4), "note " i, "m", area, distance, south ? "south" : "north",
    7 + 3 * area - 0.002 * distance + 10 * south' >houses.csv
echo "61,2024-01-01,unsold,m,1,1000,north,NA" >>houses.csv
run houses.csv --target PRICE --save houses.json --pictures pictures
says "Dropped 1 row without price"
for column in id sold remark unit; do says "Left out $column:"; done
says "Predicting price (regression) from 3 columns of 60 rows"
says "Put aside 12 test rows"
says "The winner is OLS of degree 1."
near "$(value_of area)" 3
near "$(value_of distance)" -0.002
near "$(awk "BEGIN { print $(value_of side=south) - $(value_of side=north) }")" 10
near "$(awk "BEGIN { print $(value_of '(intercept)') + $(value_of side=north) }")" 7
for picture in validation_curve learning_curve test_predictions; do says "</svg>" "pictures/$picture.svg"; done

# Other columns in another order, no target, and gaps: the areas sum to 290, and no side is halfway between the two.
printf '%s\n' 'side;Distance;remark;area' 'south;500;"a, ""b""";2,5' 'north;0;=1+1;' ';0;007;0' >new.csv
run new.csv --model houses.json
says predicted_price
says "area is missing in 1 row" err
near "$(cell 1 1)" 23.5
near "$(cell 2 1)" 21.5
near "$(cell 3 1)" 12
run new.csv --model houses.json --keep remark
says '"a, ""b""",'
says "\"'=1+1\","
[[ $(cell 3 1) == 007 ]] || fail "007 must stay text"
printf 'area,distance,side\n1,2,east\n' >east.csv
run east.csv --model houses.json
says "side has the unseen level east" err
near "$(cell 1 1)" 14.996
refuses 'there is no column "area"' "$data/auto_mpg.csv" --model houses.json
refuses houses.csv new.csv --model houses.csv

run houses.csv --target price --features id,Area --degree 1
says "from 2 columns"
run houses.csv --target price --ignore side --ignore AREA --categories distance --degree 1
says "from 1 column"
near "$(awk "BEGIN { print ($(value_of distance=0) > $(value_of distance=6000)) }")" 1

# A parabola, away from the origin, and with too few rows for the higher degrees.
generate x,y 12 'x = 100 + i; print x, 5 - 2 * x + 0.5 * x * x' >parabola.csv
run parabola.csv --target y --degree 9
says "Skipped degree 7 and above"
says "The winner is OLS of degree 2."
near "$(value_of '(intercept)')" 5
near "$(value_of x)" -2
near "$(value_of x^2)" 0.5

# y = 2 x, but 100 more on the last 2 of 10 days. Only if exactly those are tested is every error 100.
generate day,x,y 50 'day = 1 + (i * 3) % 10; print sprintf("2024-03-%02d", day), i, 2 * i + 100 * (day > 8)' >days.csv
run days.csv --target y --time day --degree 1
says "from 1 column"
near "$(value_of 'the winner')" 10000
(head -n 1 days.csv && tail -n +2 days.csv | sort) >sorted.csv
run sorted.csv --target y --in-order --degree 1
near "$(value_of 'the winner')" 10000
sed 's/^2024-03-\(..\)/\1.03.2024/' days.csv >local_days.csv
refuses "day or the month first" local_days.csv --target y --time day

# y = x. The oldest 40 rows have a gap at their mean, 20, which the newest would move: every error is then 0.
generate x,y 50 'y = i < 40 ? i : i == 40 ? 20 : 1000 + i; print i == 40 ? "" : y, y' >gap.csv
run gap.csv --target y --in-order --degree 1
says "x is missing in 1 row"
awk "BEGIN { exit !($(value_of 'the winner') < 1e-12) }" || fail "the test rows reached the imputer"

# Each patient has a ward of their own, and y is +1 or -1 by patient. The ward gives y away within a patient, and says
# nothing about a new one, who gets the mean of the others: never on their own side of 0, so the error is 1 or more.
generate patient,ward,y 100 'p = i % 10; print "p" p, "w" p, p % 2 ? 1 : -1' >patients.csv
run patients.csv --target y --task regression --ignore patient --degree 1
awk "BEGIN { exit !($(value_of 'the winner') < 1e-12) }" || fail "the ward must give y away"
run patients.csv --target y --task regression --group patient --degree 1
says "from 1 column"
says "Put aside 20 test rows, 2 of the 10 groups"
awk "BEGIN { exit !($(value_of 'the winner') > 0.99) }" || fail "a patient was both trained on and tested"
awk '$1 == "OLS" { exit !($4 > 0.99) }' out || fail "a patient was on both sides of a fold"

# Classes: 20 of 100 are large, and so 4 of the 20 test rows.
generate x,size 100 'print (i > 80 ? 100 + i : i), (i > 80 ? "\"large, very\"" : "small")' >sizes.csv
run sizes.csv --target size --degree 1 --save sizes.json
says "(2 classes)"
# The shares 0.8 and 0.2 have the log loss -(0.8 log 0.8 + 0.2 log 0.2), and rank no better than chance.
says "mistakes  error rate  log loss  AUC"
grep -Eq '^ *always small +4 +0.2 +0.5 +0.5$' out || fail "the constant classifier's scores are wrong"
intercept=$(value_of '(intercept)')
slope=$(value_of x)
printf 'x\n130\n200\n' >new.csv
run new.csv --model sizes.json
says 'predicted_size,"probability_large, very",probability_small'
near "$(awk -F , 'NR == 2 { print $NF }' out)" "$(awk "BEGIN { print 1 / (1 + exp(-($intercept + 130 * $slope))) }")" 1e-4
[[ $(tail -n 1 out) == '"large, very",'* ]] || fail "200 is large"

run "$data/breast_cancer.csv" --target malignant --features "mean radius,mean texture" --degree 1
says "taken as classes"
says "log odds of malignant=1"
run "$data/auto_mpg.csv" --target cylinders --features weight --degree 1
says "taken as quantities"
run "$data/auto_mpg.csv" --target cylinders --features weight --degree 1 --task classes
says "(5 classes)"

# The slope of a least-squares line is cov(x, y) / var(x); shrinkage may take up to 2% of it.
run "$data/auto_mpg.csv" --target mpg --features weight --degree 1
near "$(value_of weight)" "$(awk -F , 'NR > 1 { n++; x += $3; y += $1; xx += $3 * $3; xy += $3 * $1 }
  END { print (xy - x * y / n) / (xx - x * x / n) }' "$data/auto_mpg.csv")" 0.02
run "$data/auto_mpg.csv" --target mpg --degree 2
says "Left out name"
says "horsepower is missing in 6 rows"
says "additive"

# A wave is beyond any cubic. The saved winner must come back whatever its kind, as must a model with expanded levels.
generate x,y 400 'print i / 20, sin(i / 20)' >wave.csv
run wave.csv --target y --save wave.json --pictures wave
says "The winner is the additive model"
says 'class="rug"' wave/terms.svg
printf 'x\n8\n' >new.csv
run new.csv --model wave.json
near "$(cell 1 1)" 0.98936 0.01
printf 'x,side\n2,south\n' >new.csv
run new.csv --model "$fixtures/tune_csv.json"
near "$(cell 1 1)" 23

# y is x in the rows that count three times and x + 4 in the others, so the weighted line is x + 1.
generate w,x,y 80 'x = int((i + 1) / 2); print i % 2 ? 3 : 1, x, x + (i % 2 ? 0 : 4)' >weighted.csv
run weighted.csv --target y --weights w --degree 1
says "from 1 column"
near "$(awk "BEGIN { print $(value_of '(intercept)') + 20.5 * $(value_of x) }")" 21.5 1e-5
sed '3s/^1/-1/' weighted.csv >negative.csv
refuses 'line 3, column "w": a weight must not be negative' negative.csv --target y --weights w

# An ambiguous file: 1.001 is a thousand and one, or about one.
generate 'x;y' 20 'print sprintf("%d.001;%d", i, 2 * (1000 * i + 1))' >ambiguous.csv
refuses "set --decimal or --thousands" ambiguous.csv --target y
run ambiguous.csv --target y --thousands .
near "$(value_of x)" 2
run ambiguous.csv --target y --decimal=.
near "$(value_of x)" 2000
never_says "Left out"

# One patient in several spellings is one group.
generate patient,x,y 60 'p = i % 10; print (i > 40 ? "\"p" p " \"" : i > 20 ? "P" p : "p" p), i, 2 * i' >spelled.csv
generate patient,x,y 60 'print i % 10 (i > 30 ? ".0" : ""), i, 2 * i' >numbered.csv
for file in spelled.csv numbered.csv; do
  run "$file" --target y --group patient --degree 1
  says "spellings of 10 groups"
  says "Put aside 12 test rows, 2 of the 10 groups"
done

# y = 2 x. The marker stands for the mean, 20, also in a later file.
generate x,y 40 'print i < 40 ? i : "-999.0", i < 40 ? 2 * i : 40' >marked.csv
run marked.csv --target y --missing -999 --missing none --degree 1 --save marked.json
says "x is missing in 1 row"
says "--missing none matches no cell"
never_says "-999 matches"
printf 'x,k\n5,a\n,\n-999,b\n' >new.csv
run new.csv --model marked.json
near "$(cell 2 1)" 40 1e-3
says "No prediction for 1 empty row, the first on line 3" err

# The 5 folds of 48 rows train on 8 to 40, and the curve must pass 30. Where the last has 2, the curve is one point.
generate x,y 60 'print i % 7, 2 * (i % 7) + i % 3' >series.csv
run series.csv --target y --in-order --degree 1 --pictures series
says ">30</text>" series/learning_curve.svg
says "Diagnosis:"
head -n 5 series.csv >few.csv
run few.csv --target y --in-order --folds 2 --degree 1 --pictures few
says "No diagnosis"

# An index with gaps is no feature, but the first column of a file without a header is.
generate ,x,y 30 'print 3 * i, i % 7, i == 5 ? "" : 2 * (i % 7)' >indexed.csv
run indexed.csv --target y --degree 1
says "Left out column1: it numbers the rows"
tail -n +2 indexed.csv >bare.csv
run bare.csv --target column3 --degree 1
says "from 2 columns"

run days.csv --target y --time day --degree 1
says "from 2024-03-09 to 2024-03-10"
generate month,x,y 36 'print sprintf("%02d.%d", 1 + i % 12, 2015 + i / 12), i, i' >months.csv
refuses "write the months like" months.csv --target y --time month
generate month,x,y 36 'print sprintf("%d.%d", 2015 + i / 12, 1 + i % 12), i, i' >months.csv
refuses "write the months like" months.csv --target y --time month
generate year,x,y 40 'print sprintf("%.2f", 2015 + i / 4), i, i' >years.csv
run years.csv --target y --time year --degree 1
says "from 2023.25 to 2025.00"

# y = x, and 20 more where the box is ticked.
generate smoker,x,y 40 'print i % 3 ? "" : "x", i, i + (i % 3 ? 0 : 20)' >ticks.csv
run ticks.csv --target y --degree 1 --save ticks.json
says "smoker is a tick box"
never_says "is missing"
printf 'smoker,x\n,1\nx,1\n' >new.csv
run new.csv --model ticks.json
near "$(cell 1 1)" 1
near "$(cell 2 1)" 21
refuses "one value and blanks" ticks.csv --target smoker

generate x,y 40 'print i, "$" 10 * (i % 4)' >prices.csv
echo '41,10%' >>prices.csv
refuses 'line 42, column "y": "10%" mixes units' prices.csv --target y

# Classes that x separates want ever less penalty.
run sizes.csv --target size --degree 1
says "The winner's alpha is the smallest tried"

generate t,x,y 50 'print i, i % 7, (i > 20 && i % 2 ? "b" : "a")' >late.csv
run late.csv --target y --time t --degree 1
says 'Left out: fold 1 would train on'
generate t,x,y 50 'print i, i % 7, (i > 33 && i % 2 ? "b" : "a")' >later.csv
refuses 'of class "a" alone; remove the oldest rows' later.csv --target y --time t
generate x,x,k,y 30 'print i, i % 4, i % 7, 2 * (i % 7)' >twice.csv
refuses "--ignore the name" twice.csv --target y
run twice.csv --target y --ignore X --degree 1
near "$(value_of k)" 2
# On an exact line the lasso's error is var(y) (alpha / largest alpha)^2, which is over 1e-5 at a ratio of 1e-3.
awk '$1 == "Lasso" { exit !($4 < 1e-8) }' out || fail "the grid of alphas was not extended"
tr , '!' <parabola.csv >marks.csv
refuses "set --delimiter" marks.csv --target y
(printf 'Instrument,XR-7\nRate,100\n\n' && cat parabola.csv) >titled.csv
refuses "set --skip-lines to 3" titled.csv --target y

# Files as people save them. Each holds y = 2 x + 1 in 20 rows: line FILE TARGET FEATURE [OPTION...]
line() {
  run "$files/$1"* --target "$2" --degree 1 "${@:4}"
  says "of 20 rows"
  near "$(value_of "$3")" 2
}
for file in 04 05 06_acc 06_per 06_uni 07 13_month_ 13_months 13_short 17 22; do line $file y x; done
for file in 01 19; do line $file column2 column1; done
says "column2 follows exactly from column1"
refuses "--encoding" "$files"/02* --target y
line 02 y "temp (°C)" --encoding windows-1252
line 03 y x --encoding utf-16
refuses "which is unknown" "$files"/03* --target y --encoding none
refuses "line 1 is not ascii text" "$files"/02* --target y --encoding ascii
refuses "--header yes or --header no, and --skip-lines to 4" "$files"/08* --target 2019
line 08 2019 2018 --header yes --skip-lines 4
refuses "--last-line to 22" "$files"/18_footer* --target y
line 18_footer y x --last-line 22
refuses "--last-line to 21" "$files"/18_totals* --target y
line 18_totals y x --last-line 21
refuses "--first-line to 3" "$files"/20* --target y
line 20 y x --first-line 3
line 23 y x --time day
says "from 21/03/2021 to 24/03/2021"
run "$files"/06_currency* --target y
near "$(value_of x)" 0.002
run "$files"/09* --target y
says "class c has only 2 rows"
refuses "--header no" "$files"/10* --target column3
refuses ARFF "$files"/11*.arff --target y
refuses libsvm "$files"/11*.libsvm --target y
run "$files"/12* --target y
says "Left out No"
run "$files"/14* --target y
awk "BEGIN { exit !($(value_of 'the winner') < 1) }" || fail "NA is not a level"
run "$files"/15* --target y
says "--missing -200"
run "$files"/16*train* --target y --save colours.json
run "$files"/16*new* --model colours.json
says green err
for row in 1 2 3; do near "$(cell $row 1)" $((2 * row + 1)); done
run "$files"/21* --target y
says "x is missing in 1 row"

generate x,code,letter 520 'print i % 26 + i % 3 / 4, "c" i % 26, sprintf("%c", 65 + i % 26)' >letters.csv
run letters.csv --target letter --degree 1 --folds 2 --features code
says "letter follows exactly from code"
[[ -z $(awk 'length > 80' out) ]] || fail "a line is wider than a terminal"

# Only a model is overwritten, and a bad path is refused before any work.
run parabola.csv --target y --save ticks.json
for option in "--save days.csv" "--save pictures" "--save absent/model.json" "--pictures days.csv/pictures"; do
  refuses "$option" parabola.csv --target y "${option% *}" "${option#* }"
  [[ ! -s out ]] || fail "it must refuse before the search"
done
says day,x,y days.csv

: >empty.csv
head -n 4 parabola.csv >short.csv
sed '5s/^104/1o4/' parabola.csv >typo.csv
refuses "give a CSV file"
refuses "absent.csv" absent.csv --target y
refuses "empty.csv" empty.csv --target y
refuses "too few for 5 folds" short.csv --target y
refuses 'line 5, column "x": "1o4" is not a number' typo.csv --target y
refuses '--target "y"' parabola.csv
refuses 'there is no column "z"' parabola.csv --target z
refuses 'there is no column "z"' parabola.csv --target y --ignore z
refuses "no column is left" parabola.csv --target y --ignore x
refuses "cannot be a feature" parabola.csv --target y --features x,y
refuses "there is no option --fold" parabola.csv --target y --fold 3
refuses "--target needs a value" parabola.csv --target
refuses '--folds is "1"' parabola.csv --target y --folds 1
refuses "only one of" houses.csv --target price --time id --group side
refuses "--target is for tuning" houses.csv --target price --model houses.json
refuses "would overwrite" parabola.csv --target y --save ./parabola.csv
refuses "is text" sizes.csv --target size --task regression
refuses "need 3 or more" houses.csv --target remark
