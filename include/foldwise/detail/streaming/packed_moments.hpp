#pragma once

#include <array>
#include <foldwise/core/errors.hpp>
#include <foldwise/distributed/fold_moments.hpp>

namespace foldwise::detail {

/// `FoldMoments`, or the reason why there are none, as doubles whose number depends only on the features and folds.
class MomentPacker {
 public:
  /// Folds must be labelled from 0 to `dealer.folds` - 1.
  MomentPacker(Index features, StreamedKFold dealer) : features_(features), dealer_(dealer) {}

  [[nodiscard]] Index size() const { return header + dealer_.folds * per_fold(); }

  void pack(const FoldMoments& moments, double* packed) const {
    if (moments.features() != features_)
      reject(caller, "the moments have ", moments.features(), " features where ", features_, " are due");
    std::fill_n(packed, size(), 0.0);
    std::copy_n(identity().begin(), 4, packed + 1);
    packed[5] = to_double(moments.next_row());
    for (const FoldMoments::Fold& fold : moments.folds()) {
      if (fold.label < 0 || fold.label >= dealer_.folds)
        reject(caller, "there is a fold ", fold.label, "; across ranks they must be from 0 to ", dealer_.folds - 1);
      const Centre& centre = fold.summary.centre;
      double* next = packed + header + fold.label * per_fold();
      for (const double value : {to_double(fold.rows), to_double(centre.rows), centre.weight, centre.heaviest})
        *next++ = value;
      next = std::copy_n(centre.origin.data(), columns(), next);
      next = std::copy_n(centre.offset.data(), columns(), next);
      for (Index j = 0; j < columns(); ++j) next = std::copy_n(&fold.summary.scatter.values(0, j), j + 1, next);
    }
  }

  /// Keeps as much of the reason as fits.
  static void pack_failure(std::string_view reason, double* packed) {
    packed[0] = to_double(std::clamp<Index>(std::ssize(reason), 1, header - 1));
    packed[1] = '?';
    std::copy_n(reason.begin(), std::min<Index>(std::ssize(reason), header - 1), packed + 1);
  }

  /// Throws a failure that was packed.
  [[nodiscard]] FoldMoments unpack(const double* packed) const {
    if (packed[0] > 0) {
      std::string reason;
      for (Index i = 1; i <= static_cast<Index>(packed[0]); ++i) reason += static_cast<char>(packed[i]);
      throw InvalidArgument(reason);
    }
    if (!std::ranges::equal(identity(), std::span(packed + 1, 4)))
      reject(caller, "the ranks differ in their features, folds or seed");
    FoldMoments moments(features_, dealer_);
    moments.set_next_row(static_cast<Index>(packed[5]));
    for (Index label = 0; label < dealer_.folds; ++label) {
      const double* values = packed + header + label * per_fold();
      FoldMoments::Fold fold{label, static_cast<Index>(values[0]), FactorSummary(columns())};
      Centre& centre = fold.summary.centre;
      centre.rows = static_cast<Index>(values[1]);
      centre.weight = values[2];
      centre.heaviest = values[3];
      std::copy_n(values + 4, columns(), centre.origin.data());
      std::copy_n(values + 4 + columns(), columns(), centre.offset.data());
      for (Index j = 0; j < columns(); ++j)
        std::copy_n(values + 4 + 2 * columns() + j * (j + 1) / 2, j + 1, &fold.summary.scatter.values(0, j));
      if (fold.rows > 0) moments.merge_fold(fold);
    }
    return moments;
  }

  /// later = earlier merged with later. The earliest failure prevails.
  void merge(const double* earlier, double* later) const noexcept {
    try {
      FoldMoments moments = unpack(earlier);
      moments.merge(unpack(later));
      pack(moments, later);
    } catch (const std::exception& error) {
      pack_failure(error.what(), later);
    }
  }

 private:
  static constexpr const char* caller = "merge_ranks";
  /// The length of a failure's reason, and then either that or the identity and the next row.
  static constexpr Index header = 256;

  [[nodiscard]] Index columns() const { return features_ + 1; }
  [[nodiscard]] Index per_fold() const { return 4 + 2 * columns() + columns() * (columns() + 1) / 2; }
  [[nodiscard]] std::array<double, 4> identity() const {
    return {to_double(features_), to_double(dealer_.folds), static_cast<double>(dealer_.seed >> 32U),
            static_cast<double>(dealer_.seed & 0xffffffffU)};
  }

  Index features_;
  StreamedKFold dealer_;
};

}  // namespace foldwise::detail
