#pragma once

#include "core/progress.hpp"
#include "io/recording/layout.hpp"
#include "workflow/outcome.hpp"

namespace auricle::workflow {

struct FieldQueryOptions {
  io::Path run;
  /// A recording, whose values are ignored. Units default to the fitted one's. Without it, so do
  /// the sites and times, and the spacings in `reading` make others.
  io::Path query;
  io::ReadingOptions reading;
  std::vector<double> times;       ///< Without a `query`: in place of the fitted recording's.
  std::vector<double> time_range;  ///< Or the first and the last.
  io::Path output;
  bool gates = false;        ///< Whether to write the hidden gates too.
  bool model_units = false;  ///< Whether to leave the potential on the model's scale.
};

/// Writes a fitted potential at the query's sites and times, in its layout.
[[nodiscard]] Outcome predict_field(const FieldQueryOptions& options,
                                    const Progress& progress = {});

}  // namespace auricle::workflow
