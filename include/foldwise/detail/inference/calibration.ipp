#pragma once

#include <foldwise/detail/inference/calibration.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY std::vector<VectorXd> absolute_residuals(const Dataset& data, const Folds& folds,
                                                        const MatrixXd& predictions) {
  std::vector<VectorXd> residuals;
  for (Index fold = 0; fold < folds.count(); ++fold) {
    std::vector<double> own;
    Index place = folds.start(fold);
    for (const Index row : folds.test(fold)) {
      const double residual = data.y(row, 0) - predictions(place++, 0);
      if (data.weight(row) > 0) own.push_back(std::abs(residual));
    }
    residuals.push_back(Numbers(own));
  }
  return residuals;
}

FOLDWISE_ENTRY void check_one_split(std::string_view caller, const Folds& folds) {
  if (folds.count() != 1)
    reject(caller, "the splitter gave ", folds.count(), " splits; it must give one, as Holdout does; or use CVPlus");
  Indices train = folds.train(0);
  detail::sort_ascending(train);
  for (const Index row : folds.test(0)) {
    if (detail::is_in(train, row)) reject(caller, "row ", row, " is both trained on and held out");
  }
}

FOLDWISE_ENTRY void check_partition(std::string_view caller, const Folds& folds) {
  if (!folds.tests_each_row_once() || !folds.all_train_on_rest())
    reject(caller, "the splitter must test every row exactly once and train on the rest, as KFold and LeaveOneOut do");
}

}  // namespace foldwise::detail
