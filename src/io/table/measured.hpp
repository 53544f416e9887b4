#pragma once

#include <map>

#include "io/table/block_reader.hpp"
#include "mechanics/specimen.hpp"

namespace auricle::io {

inline constexpr std::size_t kMostSamples = 200;

/// Gathers the elastic steps of blocks into specimens and their curves.
class MeasuredCurves {
 public:
  /// Takes the rows of these modes, or of all if none is given.
  explicit MeasuredCurves(std::vector<const mechanics::Mode*> modes) : modes_(std::move(modes)) {}

  void add(const BlockReader& reader);

  /// One for each kind of step that is not elastic, if there were any.
  [[nodiscard]] std::vector<std::string> warnings() const;

  std::vector<mechanics::Specimen> specimens;

 private:
  /// The steps of one test in one block.
  struct Run {
    std::size_t specimen;
    std::string test;
    std::vector<std::size_t> rows;
  };
  /// Steps of one kind, and the first test that has them.
  struct Finding {
    std::size_t count = 0;
    std::string first;
  };

  [[nodiscard]] std::size_t specimen_named(std::string_view name, const BlockReader& reader);
  [[nodiscard]] std::vector<Run> find_runs(const BlockReader& reader);
  void add_run(const BlockReader& reader, const Run& run);
  void add_readings(std::size_t specimen, const std::string& test,
                    std::span<const mechanics::Reading> readings);

  std::vector<const mechanics::Mode*> modes_;
  std::map<std::string, std::size_t> specimen_at_;
  std::map<std::string, std::string> first_spelling_;
  std::map<std::tuple<std::size_t, std::string, const mechanics::Mode*>,
           std::array<std::optional<std::size_t>, mechanics::kComponentCount>>
      curves_at_;
  Finding unloading_;
  Finding holds_;
  Finding reloading_;
  bool kept_inelastic_ = false;
  std::string keep_last_;
};

}  // namespace auricle::io
