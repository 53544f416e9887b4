#pragma once

#include <string_view>
#include <vector>

#include "core/progress.hpp"
#include "io/staging.hpp"
#include "workflow/outcome.hpp"

namespace auricle::workflow {

inline constexpr int kResultFormatVersion = 1;

/// A run's folder, which no other run may use meanwhile. Files are staged out of sight and appear
/// together on `commit`, so a run that fails leaves nothing behind and an earlier result whole.
class RunFolder {
 public:
  /// Make it before the work, so that a folder in the way is refused before time is spent.
  RunFolder(RunOptions options, std::string_view command);

  /// Records the file's checksum in result.json, and keeps the file even if a run here wrote it.
  void add_input(const io::Path& path);
  [[nodiscard]] const io::Json& checksums() const { return checksums_; }

  /// Refuses now, rather than after the work, if an input or a file of the user's has one of these
  /// names. Call it after `add_input`.
  void will_write(const io::Staging::Names& names) const;

  /// The fields of result.json that are known before the run ends.
  [[nodiscard]] io::Json shared_fields() const;

  [[nodiscard]] const io::Path& path() const { return options_.folder; }

  /// Where to write the run's file or subfolder `name`.
  [[nodiscard]] io::Path stage(std::string_view name) const { return staging_.path() / name; }

  /// Writes result.json, as the fields that all runs share followed by `details`, puts the files in
  /// place, and returns what it wrote.
  io::Json commit(const io::Json& details);

 private:
  [[nodiscard]] bool is_input(const io::Path& path) const;
  [[nodiscard]] io::Staging::Names replaceable_files() const;
  void require_free(const io::Staging::Names& names, const io::Staging::Names& replaceable) const;

  RunOptions options_;
  std::string command_;
  io::Staging staging_;
  std::vector<io::Path> inputs_;
  io::Json checksums_ = io::Json::array();
  Stopwatch stopwatch_;
};

/// Refuses to let an output file take the place of an input.
void require_distinct(const io::Path& output, const io::Path& input);

}  // namespace auricle::workflow
