#pragma once

#include <foldwise/additive/additive_term.hpp>
#include <foldwise/detail/search/nested_splitter.hpp>
#include <foldwise/extending/linear_fits.hpp>
#include <functional>
#include <mutex>

namespace foldwise::detail {

/// Any splitter, with its type erased. It is called by one thread at a time.
class AnySplitter {
 public:
  AnySplitter() : AnySplitter(InheritedFolds{}) {}

  template <Splitter S>
  AnySplitter(S splitter)
      : folds_([splitter, mutex = std::make_shared<std::mutex>()](const Dataset& data, const RowSelection& rows) {
          const std::scoped_lock lock(*mutex);
          return folds_of(data, NestedSplitter<S>{splitter, rows});
        }) {}

  [[nodiscard]] Folds folds(const Dataset& data, const RowSelection& rows) const { return folds_(data, rows); }

 private:
  std::function<Folds(const Dataset&, const RowSelection&)> folds_;
};

struct AdditiveSettings {
  IndexSpan categories;
  Index knots;
  const AnySplitter& splitter;
  const std::vector<Column>& columns;
  const RowSelection& rows;
  Link link;
};

struct AdditiveSolution {
  std::vector<AdditiveTerm> terms;
  LinearFits fits;  ///< A function of the features of all the terms.
};

AdditiveSolution fit_additive(const Dataset& data, const AdditiveSettings& settings);

/// What term `j` adds to the score at each of `values`, less its mean.
VectorXd term_effects(const std::vector<AdditiveTerm>& terms, const LinearFits& fits, Index j, const VectorXd& values);

std::string describe_terms(const std::vector<AdditiveTerm>& terms, const LinearFits& fits, double intercept);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/additive/fit_additive.ipp>
#endif
