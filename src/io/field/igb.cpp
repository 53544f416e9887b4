#include <fmt/format.h>

#include "io/field/formats.hpp"
#include "io/mesh/formats.hpp"

namespace auricle::io {

std::string igb_spool_header(const FieldSet& set, const Spool& spool) {
  constexpr std::size_t kHeaderBytes = 1024;
  constexpr std::string_view kEnd = "\r\n\f";
  Shape shape = site_shape(set.domain);
  shape.resize(3, 1);
  std::string header = fmt::format("x:{} y:{} z:{} t:{} type:float systeme:little_endian\r\n",
                                   shape[0], shape[1], shape[2], spool.frames);
  if (spool.timed) {
    const double ms = set.milliseconds_per_time_unit;
    header += fmt::format("org_t:{:.12g} inc_t:{:.12g} unites_t:ms\r\n", set.times[0] * ms,
                          set.times.size() > 1 ? (set.times[1] - set.times[0]) * ms : 1);
  }
  if (const auto* grid = std::get_if<geometry::Grid>(&set.domain)) {
    const geometry::Point first = 1000 * grid->centre({});
    const geometry::Point step = 1000 * grid->spacing;
    for (int axis = 0; axis < grid->dimension; ++axis) {
      header += fmt::format("org_{0}:{1:.12g} inc_{0}:{2:.12g} unites_{0}:um\r\n", "xyz"[axis],
                            first[axis], step[axis]);
    }
  }
  header.resize(kHeaderBytes - kEnd.size(), ' ');
  return header.append(kEnd);
}

void write_igb_fields(const Path& stem, const FieldSet& set) {
  for (const Spool& spool : set.spools) {
    rename(spool.path, stem.string() + (spool.name == "V" ? "" : "_" + spool.name) + ".igb");
  }
  // An .igb file holds no positions, so the recording's sites go beside it as an openCARP mesh.
  if (set.times.empty() || std::holds_alternative<geometry::Grid>(set.domain)) return;
  const auto* mesh = std::get_if<geometry::Mesh>(&set.domain);
  write_opencarp(stem, mesh != nullptr ? *mesh : geometry::Mesh{simulation::sites_of(set.domain)});
}

}  // namespace auricle::io
