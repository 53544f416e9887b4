#pragma once

#include <fmt/format.h>

#include "io/mesh/mesh_file.hpp"
#include "workflow/outcome.hpp"

// The parts of `inspect`.
namespace auricle::workflow {

/// Gathers what is found of a file, for programs and for people.
class Inspection {
 public:
  Inspection(const io::Path& file, std::string_view kind);

  /// Adds fields to the result, and the line that tells of them to the summary.
  void add(const io::Json& fields, std::string_view line);
  void warn(std::string warning) { warnings_.push_back(std::move(warning)); }
  void need(std::string need) { needed_.push_back(std::move(need)); }

  /// `use` says what to do with the file, and is shown if nothing is needed.
  [[nodiscard]] Outcome finish(std::string_view use) &&;

 private:
  Outcome outcome_;
  std::vector<std::string> warnings_;
  std::vector<std::string> needed_;
};

[[nodiscard]] Outcome inspect_mesh(const io::Path& file, const io::MeshOptions& options);
/// A case file, a preset or a file of stimuli.
[[nodiscard]] Outcome inspect_case(const io::Path& file);
[[nodiscard]] Outcome inspect_law(const io::Path& file);
[[nodiscard]] Outcome inspect_model(const io::Path& file);
[[nodiscard]] Outcome inspect_run(const io::Path& folder);

}  // namespace auricle::workflow
