#pragma once

#include "io/model/model_file.hpp"
#include "workflow/ep_predict.hpp"

namespace auricle::workflow {

/// The sites and times that a prediction is asked for: those of the query's file, or else those of
/// the fitted recording, as far as the options do not replace them.
[[nodiscard]] io::Layout query_layout(const FieldQueryOptions& options,
                                      const io::SavedModel& model);

}  // namespace auricle::workflow
