#pragma once

#include "io/output_file.hpp"
#include "io/recording/output_array.hpp"
#include "simulation/case.hpp"

// What `FieldWriter` hands to each format.
namespace auricle::io {

/// A file of room for a header, and then consecutive frames of one field as little-endian floats.
struct Spool {
  std::string name;  ///< Of the field.
  Path path;
  bool timed;
  std::size_t first_frame = 0;
  std::size_t frames = 0;  ///< A field that has no time has one.
  std::size_t header_bytes = 0;
};

struct FieldSet {
  const simulation::Domain& domain;
  double milliseconds_per_time_unit;
  std::string parameters;  ///< JSON, for the formats that can hold text.
  std::vector<double> times;
  std::vector<Spool> spools;

  [[nodiscard]] std::size_t frame_bytes() const {
    return simulation::site_count(domain) * sizeof(float);
  }
  /// x, y, z and t, as far as they exist: a grid's axes, or else each site's coordinates.
  [[nodiscard]] std::vector<std::pair<std::string, std::vector<double>>> axes() const;
};

/// A grid's cells along each axis, or else the number of sites.
[[nodiscard]] Shape site_shape(const simulation::Domain& domain);

// These make a spool the start of a file in their format. Their length is the same at every frame.
[[nodiscard]] std::string mat_spool_header(const FieldSet& set, const Spool& spool);
[[nodiscard]] std::string igb_spool_header(const FieldSet& set, const Spool& spool);

// Each uses up the spools.
void write_mat_fields(const Path& stem, const FieldSet& set);
void write_npz_fields(const Path& stem, const FieldSet& set);
void write_igb_fields(const Path& stem, const FieldSet& set);
void write_xdmf_fields(const Path& stem, const FieldSet& set);

}  // namespace auricle::io
