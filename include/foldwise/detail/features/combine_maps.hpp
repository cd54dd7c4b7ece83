#pragma once

#include <foldwise/detail/data/feature_map.hpp>
#include <foldwise/extending/linear_fits.hpp>
#include <functional>

namespace foldwise::detail {

/// The inputs as they are.
MapPtr identity_map(Index inputs);

MapPtr affine_columns(Index inputs, AffineMap map);

/// `second` applied to the features of `first`. Either may be null, which stands for no step.
MapPtr compose(const MapPtr& first, const MapPtr& second);

/// The maps applied in turn. It is null if there are none.
MapPtr compose(const std::vector<MapPtr>& maps);

/// A map, and the columns that it takes.
struct StackPart {
  Indices columns;
  MapPtr map;
};

/// The features of the parts, side by side.
MapPtr stack(Index inputs, std::vector<StackPart> parts);

/// A step that can only be called.
struct OpaqueStep {
  Index inputs;
  Index outputs;
  std::function<MatrixXd(const MatrixXd&)> transform;
  std::function<std::vector<std::string>(std::vector<std::string>)> feature_names;  ///< Empty if it has none.
  bool accepts_missing;
  bool thread_safe;
};

/// It calls the step on a block of rows at a time.
MapPtr opaque_map(OpaqueStep step);

/// The name that `column` has for a level, or else its code.
std::string level_name(const Column& column, double code);

std::vector<Column> columns_named(const std::vector<std::string>& names);
std::vector<std::string> names_of(const std::vector<Column>& columns);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/features/combine_maps.ipp>
#endif
