#pragma once

#include "core/progress.hpp"
#include "io/recording/layout.hpp"
#include "workflow/outcome.hpp"

namespace auricle::workflow {

struct FieldQueryOptions {
  io::Path run;
  io::Path query;  ///< A recording, whose values are ignored. Units default to the fitted one's.
  io::ReadingOptions reading;
  io::Path output;
  bool gates = false;        ///< Whether to write the hidden gates too.
  bool model_units = false;  ///< Whether to leave the potential on the model's scale.
};

/// Writes a fitted potential at the query's sites and times, in its layout.
[[nodiscard]] Outcome predict_field(const FieldQueryOptions& options,
                                    const Progress& progress = {});

}  // namespace auricle::workflow
