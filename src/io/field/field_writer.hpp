#pragma once

#include <span>

#include "io/field/formats.hpp"

namespace auricle::io {

struct FieldFormat;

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

  /// There must be a field by now.
  void finish();

 private:
  void begin_spool(const std::string& name, bool timed);
  void add_frame(std::size_t spool, std::span<const float> values);
  /// Writes what is waiting for the spool, and then `more`.
  void flush(std::size_t spool, std::span<const float> more = {});

  Path stem_;
  const FieldFormat& format_;
  FieldSet set_;
  std::vector<std::string> waiting_;  ///< For each spool.
};

}  // namespace auricle::io
