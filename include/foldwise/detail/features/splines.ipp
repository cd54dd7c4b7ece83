#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/features/b_splines.hpp>
#include <foldwise/detail/kernels/simd.hpp>
#include <foldwise/preprocessing/spline_features.hpp>

namespace foldwise {

namespace detail {

static_assert(SplineFeatures::most_degree < BSplines::most_order);

inline void check_spline_degree(std::string_view caller, int degree) {
  if (degree < 0 || degree > SplineFeatures::most_degree)
    reject(caller, "degree is ", degree, "; it must be from 0 to ", SplineFeatures::most_degree);
}

inline void check_knots(std::string_view caller, std::span<const double> knots, int degree, bool periodic) {
  if (std::ssize(knots) > SplineFeatures::most_knots)
    reject(caller, "there are ", knots.size(), " knots; the limit is ", SplineFeatures::most_knots);
  for (std::size_t k = 0; k < knots.size(); ++k) {
    if (!is_finite(knots[k]) || (k > 0 && !(knots[k] > knots[k - 1])))
      reject(caller, "knot ", k, " is ", knots[k], "; the knots must be finite, and ascend");
  }
  if (periodic && knots.size() > 1 && std::ssize(knots) < degree + 2)
    reject(caller, "periodic splines of degree ", degree, " need ", degree + 2, " distinct knots, but a column has ",
           knots.size());
}

class Splines final : public FeatureMap {
 public:
  using KnotLists = std::vector<std::vector<double>>;

  Splines(const KnotLists& knots, int degree, bool periodic, std::optional<Knots> placement)
      : Splines(knots, degree, periodic, placement, checked_bands(knots, degree, periodic)) {}

  void make_columns(ReadInputs read, IndexSpan features, View block) const override {
    spread_entries(read, features, block);
  }

  void add_entries(ReadInputs read, Index first, RowEntries& entries) const override {
    const RowEntries::Writer writer = entries.writer();
    VectorXd x(entries.rows());
    for (Index j = 0; j < inputs(); ++j) {
      if (!at(splines_, j)) continue;
      read({&j, 1}, x);
      const BSplines& splines = *at(splines_, j);
      const Index start = first + at(layout().bands, j).first;
      const bool is_cubic = at(layout().bands, j).most_entries == 4;
      // The compiler vectorises the cubic's polynomials for each instruction set.
      with_packs([=, &splines, values = x.data(), count = x.size()]<class P>() FOLDWISE_INLINE {
        for (Index i = 0; i < count; ++i) {
          const auto add = [=](Index spline, std::span<const double> run)
                               FOLDWISE_INLINE { writer.add(i, start + spline, run); };
          is_cubic ? splines.evaluate<4>(values[i], add) : splines.evaluate(values[i], add);
        }
      });
    }
  }

  [[nodiscard]] double value(ReadInput input, Index feature) const override {
    const std::vector<Band>& bands = layout().bands;
    const auto band = std::partition_point(bands.begin(), bands.end(),
                                           [&](const Band& own) { return own.first + own.size <= feature; });
    double result = 0;
    at(splines_, band - bands.begin())
        ->evaluate(input(band - bands.begin()), [&](Index spline, std::span<const double> run) {
          if (const Index k = feature - band->first - spline; k >= 0 && k < std::ssize(run)) result = at(run, k);
        });
    return result;
  }

  [[nodiscard]] std::vector<Column> describe(const std::vector<Column>& inputs) const override {
    std::vector<Column> result;
    for (Index j = 0; j < this->inputs(); ++j) {
      for (Index k = 0; k < at(layout().bands, j).size; ++k)
        result.push_back({join({at(inputs, j).name, ":spline", k})});
    }
    return result;
  }

  [[nodiscard]] MapPtr basis() const override { return placement_ ? nullptr : shared_from_this(); }

  /// Uniform knots depend only on the rows at the two ends.
  [[nodiscard]] bool depends_on(ReadInput row) const override {
    if (placement_ != Knots::uniform) return placement_.has_value();
    for (Index j = 0; j < inputs(); ++j) {
      if (at(splines_, j) && (row(j) == at(ends_, j).first || row(j) == at(ends_, j).second)) return true;
    }
    return false;
  }

 private:
  Splines(const KnotLists& knots, int degree, bool periodic, std::optional<Knots> placement,
          const std::vector<Band>& bands)
      : FeatureMap(std::ssize(knots), bands.empty() ? 0 : bands.back().first + bands.back().size, bands),
        splines_(knots.size()),
        ends_(knots.size()),
        placement_(placement) {
    for (std::size_t j = 0; j < knots.size(); ++j) {
      if (knots[j].size() < 2) continue;
      splines_[j].emplace(knots[j], degree, periodic);
      ends_[j] = {knots[j].front(), knots[j].back()};
    }
  }

  /// A band for each column.
  static std::vector<Band> checked_bands(const KnotLists& knots, int degree, bool periodic) {
    check_spline_degree("SplineFeatures", degree);
    std::vector<Band> bands;
    for (Index first = 0; const std::vector<double>& own : knots) {
      check_knots("SplineFeatures", own, degree, periodic);
      const Index size = BSplines::count(std::ssize(own), degree, periodic);
      const Index entries = size > 0 ? degree + 1 : 0;
      bands.push_back({std::exchange(first, first + size), size, entries, to_double(entries)});
    }
    return bands;
  }

  std::vector<std::optional<BSplines>> splines_;
  std::vector<std::pair<double, double>> ends_;  ///< The outer knots of each column.
  std::optional<Knots> placement_;
};

}  // namespace detail

FOLDWISE_ENTRY SplineBasis::SplineBasis(std::vector<std::vector<double>> knots, int degree, bool periodic,
                                        std::optional<Knots> placement)
    : MappedStep("SplineFeatures", std::make_shared<detail::Splines>(knots, degree, periodic, placement)),
      knots_(std::move(knots)),
      degree_(degree),
      periodic_(periodic) {}

FOLDWISE_ENTRY SplineBasis SplineFeatures::fit_on(const detail::StepData& data) const {
  using namespace detail;
  check_spline_degree(data.caller(), degree);
  const Index count = positions.size() > 0 ? positions.size() : knots;
  if (count < 2 || count > most_knots)
    reject(data.caller(), "the number of knots is ", count, "; it must be from 2 to ", most_knots);
  if (positions.size() > 0) {
    check_knots(data.caller(), as_span(positions), degree, periodic);
    return {std::vector(to_size(data.width()), std::vector(positions.data(), positions.data() + count)), degree,
            periodic, std::nullopt};
  }
  std::vector<double> shares(to_size(count));
  for (Index k = 0; k < count; ++k) at(shares, k) = to_double(k) / to_double(count - 1);
  const std::array ends{0.0, 1.0};
  auto all = data.quantiles(placement == Knots::quantile ? std::span<const double>(shares) : ends, Allowed::finite);
  for (std::vector<double>& own : all) {
    if (placement == Knots::uniform) {
      const std::vector<double> range = std::exchange(own, shares);
      for (double& knot : own) knot = std::lerp(range[0], range[1], knot);
    }
    own.erase(std::unique(own.begin(), own.end()), own.end());
  }
  return {std::move(all), degree, periodic, placement};
}

}  // namespace foldwise
