#pragma once

#include <span>

#include "io/field/formats.hpp"

namespace auricle::io {

[[nodiscard]] std::vector<std::string> field_format_names();

/// Streams values at a domain's sites to disk, and gives them their format at the end. So memory
/// does not grow with the frames, and a run that stops early still has valid files.
class FieldWriter {
 public:
  /// The names of the files begin with `stem`. Refuses more `frames` than the format can hold.
  FieldWriter(Path stem, std::string_view format, FieldSet set, std::size_t frames);

  /// Starts a frame, to which `append` then adds each field.
  void begin_frame(double time) { set_.times.push_back(time); }
  void append(const std::string& name, std::span<const float> values);

  /// Adds a field that has no time.
  void put(const std::string& name, std::span<const float> values);

  void finish() const { write_(stem_, set_); }

 private:
  void spool(const std::string& name, bool timed, std::span<const float> values);

  Path stem_;
  void (*write_)(const Path& stem, const FieldSet& set);
  FieldSet set_;
};

}  // namespace auricle::io
