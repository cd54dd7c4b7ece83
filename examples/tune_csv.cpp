// Finds a good linear model for a column of a CSV file, and predicts other files with it. Run it with --help.

#include <foldwise/foldwise.hpp>
#include <foldwise/io/json.hpp>
#include <iostream>

#include "tune_csv/arguments.hpp"
#include "tune_csv/columns.hpp"
#include "tune_csv/destinations.hpp"
#include "tune_csv/leaks.hpp"
#include "tune_csv/messages.hpp"
#include "tune_csv/pictures.hpp"
#include "tune_csv/predict.hpp"
#include "tune_csv/report.hpp"
#include "tune_csv/search.hpp"
#include "tune_csv/splits.hpp"

namespace tune_csv {
namespace {

void tune(const Arguments& arguments, std::ostream& out) {
  check_destinations(arguments);
  const fw::Table table = usable_rows(read_table(arguments), arguments, out);
  const fw::Schema schema = choose_schema(table, arguments, out);
  const bool has_classes = !schema.target.levels.empty();
  note_missing_cells(table, schema, out);
  print_line(out, "Predicting ", schema.target.name, " (",
             has_classes ? concat(schema.target.levels.size(), " classes") : "regression", ") from ",
             counted(std::ssize(schema.features), "column"), " of ", counted(table.rows(), "row"), '.');

  Splits splits = choose_splits(table, schema, arguments, out);
  const Data training(table, splits.holdout.train, schema, arguments, splits.relations);
  const Data test(table, splits.holdout.test, schema, arguments, splits.relations);
  if (has_classes) leave_out_one_class_folds(splits, training.y, schema, out);
  print_line(out, "Put aside ", counted(test.y.size(), "test row"), ", ", splits.holdout_rule, '.');

  note_leaks(training, schema, out);
  const Search search(training, schema, splits.folds, arguments.degree, out);
  out.flush();
  const std::vector<Trial> trials = search.run();
  const Trial& winner = choose_winner(trials, training.y);
  out << "\nCross-validation on " << training.y.size() << " rows, in " << splits.folds.splits.size() << " folds "
      << splits.fold_rule << ":\n";
  print_trials(out, trials, winner, has_classes);

  out << "\nThe winner is " << describe(winner) << ". On the test rows:\n";
  const Model tested = winner.fit(training);
  std::visit([&](const auto& model) { print_test_error(out, model, training, test, schema); }, tested);

  // The test rows have done their job, so the model that is kept may learn from them too.
  const Model kept = winner.fit(Data(table, first_rows(table.rows()), schema, arguments, splits.relations));
  std::visit(
      [&]<class Fitted>(const Fitted& model) {
        out << (Additive<Fitted> ? "\nIts terms" : "\nIts coefficients in the file's units") << ", refitted on all "
            << table.rows() << " rows:\n";
        if constexpr (Additive<Fitted>) {
          out << model;
        } else {
          print_coefficients(out, coefficients_of(model, schema), winner.degree.value(), arguments.top);
        }
      },
      kept);

  if (!arguments.save.empty() || !arguments.pictures.empty()) out << '\n';
  if (!arguments.save.empty()) {
    std::visit([&](const auto& model) { fw::save(arguments.save, model, schema); }, kept);
    print_line(out, "Wrote ", arguments.save);
  }
  if (!arguments.pictures.empty())
    draw_pictures(arguments.pictures, winner, tested, learning_folds(splits), test, schema.target.name, out);
}

void run(const Arguments& arguments) {
  if (arguments.help) {
    std::cout << usage;
  } else if (arguments.model.empty()) {
    tune(arguments, std::cout);
  } else {
    predict(arguments, std::cout, std::cerr);
  }
  if (!std::cout.flush()) fail("cannot write to standard output");
}

}  // namespace
}  // namespace tune_csv

int main(int argc, char** argv) {
  try {
    tune_csv::run(tune_csv::parse_arguments(tune_csv::Strings(argv + 1, argv + argc)));
  } catch (const std::exception& error) {
    std::cerr << "tune_csv: " << tune_csv::for_command_line(error.what()) << '\n';
    return EXIT_FAILURE;
  }
}
