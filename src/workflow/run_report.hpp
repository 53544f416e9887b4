#pragma once

#include <functional>
#include <string>

#include "workflow/run_folder.hpp"

namespace auricle::workflow {

/// Stages report.html, for `folder.commit(details)` to put in place. `pictures` may add to the
/// page's data. Sets "report_seconds" in `details`, which include those `spent` on it so far.
/// Returns the summary's line, which says where the report is or why there is none: a failure to
/// draw does not fail the run.
[[nodiscard]] std::string stage_report(const RunFolder& folder, io::Json& details,
                                       const std::function<io::Json()>& pictures, double spent = 0);

/// `stage_report` for the details of `mech discover`.
[[nodiscard]] std::string stage_mechanics_report(const RunFolder& folder, io::Json& details);

}  // namespace auricle::workflow
