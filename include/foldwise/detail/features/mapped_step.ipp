#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/features/combine_maps.hpp>
#include <foldwise/detail/features/mapped_step.hpp>
#include <foldwise/detail/fitting/prediction.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY std::vector<std::string> MappedStep::feature_names(const std::vector<std::string>& names) const {
  check_names(join({name_, "::feature_names"}), names, inputs());
  return names_of(map_->describe(columns_named(names)));
}

FOLDWISE_ENTRY MatrixXd MappedStep::transform_source(const Source& x) const {
  const std::string caller = join({name_, "::transform"});
  check_columns(caller, x.cols(), inputs());
  const auto allowed_if = [&](Allowed features) {
    return map_->allowed_inputs(std::vector(to_size(columns()), features));
  };
  // A gap in a column that passes through stays a gap, for a later step to fill.
  const bool passes_gaps = allowed_if(Allowed::missing) != allowed_if(Allowed::finite);
  const Dataset data{.caller = caller, .x = &x, .feature_map = map_.get(), .may_have_missing = passes_gaps};
  if (passes_gaps || !data.shows_bad_inputs()) data.check_inputs(Allowed::missing);
  return transformed_features(data, [](Index /*column*/, double* /*values*/, Index /*count*/) {});
}

}  // namespace foldwise::detail
