#include <fmt/format.h>

#include "io/field/formats.hpp"

namespace auricle::io {

void write_igb_fields(const Path& stem, const FieldSet& set) {
  static_assert(kSpoolGap == 1024, "the length of an .igb header");
  Shape shape = site_shape(set.domain);
  shape.resize(3, 1);
  for (const SpooledField& field : set.fields) {
    std::string header = fmt::format("x:{} y:{} z:{} t:{} type:float systeme:little_endian\r\n",
                                     shape[0], shape[1], shape[2], set.frames_of(field));
    if (field.timed) {
      const double ms = set.milliseconds_per_time_unit;
      header += fmt::format("org_t:{:.12g} inc_t:{:.12g} unites_t:ms\r\n", set.times[0] * ms,
                            set.times.size() > 1 ? (set.times[1] - set.times[0]) * ms : 1);
    }
    if (const auto* grid = std::get_if<geometry::Grid>(&set.domain)) {
      for (int axis = 0; axis < grid->dimension; ++axis) {
        header += fmt::format("org_{0}:{1:.12g} inc_{0}:{2:.12g} unites_{0}:um\r\n", "xyz"[axis],
                              1000 * grid -> centre({})[axis], 1000 * grid -> spacing[axis]);
      }
    }
    header.resize(kSpoolGap - 3, ' ');
    fill_gap(field, header + "\r\n\f");
    rename(field.spool, stem.string() + (field.name == "V" ? "" : "_" + field.name) + ".igb");
  }
}

}  // namespace auricle::io
