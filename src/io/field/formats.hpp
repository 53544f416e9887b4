#pragma once

#include "io/output_file.hpp"
#include "io/recording/output_array.hpp"
#include "simulation/case.hpp"

// What `FieldWriter` hands to each format.
namespace auricle::io {

/// A spool has this much room for a header, and then holds frames of little-endian floats.
inline constexpr std::size_t kSpoolGap = 1024;

struct SpooledField {
  std::string name;
  Path spool;
  bool timed;

  /// `bytes` of the values, from `offset` into them.
  [[nodiscard]] BytePieces pieces(std::size_t offset, std::size_t bytes) const;
};

struct FieldSet {
  const simulation::Domain& domain;
  double milliseconds_per_time_unit;
  std::string parameters;  ///< JSON, for the formats that can hold text.
  std::vector<double> times;
  std::vector<SpooledField> fields;

  [[nodiscard]] std::size_t frames_of(const SpooledField& field) const {
    return field.timed ? times.size() : 1;
  }
  /// The sites' shape, and then the frames if it has any.
  [[nodiscard]] Shape shape_of(const SpooledField& field) const;
  /// x, y, z and t, as far as they exist: a grid's axes, or else each site's coordinates.
  [[nodiscard]] std::vector<std::pair<std::string, std::vector<double>>> axes() const;
};

/// A grid's cells along each axis, or else the number of sites.
[[nodiscard]] Shape site_shape(const simulation::Domain& domain);

// Each uses up the spools.
void write_mat_fields(const Path& stem, const FieldSet& set);
void write_npz_fields(const Path& stem, const FieldSet& set);
void write_igb_fields(const Path& stem, const FieldSet& set);
void write_xdmf_fields(const Path& stem, const FieldSet& set);

/// Writes a header of `kSpoolGap` bytes into the spool.
void fill_gap(const SpooledField& field, std::string_view header);

}  // namespace auricle::io
