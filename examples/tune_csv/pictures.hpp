// Draws the winner.
#pragma once

#include <filesystem>

#include "report.hpp"

namespace tune_csv {

/// `model` is the winner, fitted without the `test` rows. The learning curve is drawn on `folds`.
inline void draw_pictures(const std::filesystem::path& folder, const Trial& winner, const Model& model,
                          const fw::GivenSplits& folds, const Data& test, const std::string& target,
                          std::ostream& out) {
  const auto draw = [&](const char* name, const fw::Drawable auto& thing, const fw::SvgOptions& options) {
    fw::write_svg(folder / name, thing, options);
    print_line(out, "Wrote ", (folder / name).string());
  };
  const std::string title = concat(target, ": ", describe(winner));
  std::filesystem::create_directories(folder);
  if (winner.validation_curve) draw("validation_curve.svg", winner.validation_curve(), {.title = title});

  const fw::LearningCurve curve = winner.learning_curve(folds);
  draw("learning_curve.svg", curve, {.title = title});

  std::visit(
      [&]<class Fitted>(const Fitted& fitted) {
        if constexpr (Additive<Fitted>) draw("terms.svg", fitted, {.title = title});
        if constexpr (!Classifier<Fitted>) {
          fw::FitPlot plot;
          plot.add_points("test rows", fitted.predict(test.X), test.y);
          plot.add_curve("no error", [](double prediction) { return prediction; });
          draw("test_predictions.svg", plot, {.title = title, .x_label = "predicted " + target, .y_label = target});
        }
      },
      model);
  if (curve.values.size() > 1) {
    out << '\n' << fw::diagnose(curve);
  } else {
    out << "\nNo diagnosis: the folds have too few rows for a learning curve of more than one point.\n";
  }
}

}  // namespace tune_csv
