#pragma once

#include "core/progress.hpp"
#include "io/table/layout.hpp"
#include "mechanics/discovery.hpp"
#include "workflow/outcome.hpp"

namespace auricle::workflow {

inline constexpr std::array<std::string_view, 2> kMethodNames{"search", "network"};
inline constexpr std::array<std::string_view, 2> kWeightingNames{"point", "curve"};

struct TableOptions {
  /// Text files, workbooks or manifests.
  std::vector<io::Path> files;
  io::TableLayout layout;
};

/// What is understood of the tables, and under "needed" what has yet to be stated.
[[nodiscard]] Outcome inspect_table(const TableOptions& options);

struct MechDiscoverOptions {
  TableOptions data;
  RunOptions run;
  /// Only rows of these modes are fitted. Empty means all.
  std::vector<std::string> modes;
  /// Names of terms, in which * stands for any text. They add to the sets in `discovery`.
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  /// Its seed and source are taken from `run` and `data`.
  mechanics::DiscoveryOptions discovery;
};

/// Discovers a law, and writes law.json, result.json and report.html.
[[nodiscard]] Outcome mech_discover(const MechDiscoverOptions& options,
                                    const Progress& progress = {});

struct MechPredictOptions {
  io::Path law;
  TableOptions data;
  io::Path output;
  /// Finds the deformation from the stress in every row, not only in those that lack one.
  bool load_controlled = false;
};

/// Writes the tables again as one, with the law's answers in place of their own.
[[nodiscard]] Outcome mech_predict(const MechPredictOptions& options,
                                   const Progress& progress = {});

enum class ExportTarget { kAbaqus, kAbaqusTable, kFelupe, kC };
inline constexpr std::array<std::string_view, 4> kExportTargetNames{"abaqus", "abaqus-table",
                                                                    "felupe", "c"};

struct MechExportOptions {
  io::Path law;
  io::Path output;
  ExportTarget target = ExportTarget::kC;
  /// The solver's unit of stress.
  std::string unit = "kPa";
  /// One specimen's parameters, in place of those fitted to all.
  std::optional<std::string> sample;
};

[[nodiscard]] Outcome mech_export(const MechExportOptions& options);

}  // namespace auricle::workflow
