#include "io/field/formats.hpp"

#include <bit>

namespace auricle::io {

static_assert(std::endian::native == std::endian::little, "the writers store memory as it is");

Shape site_shape(const simulation::Domain& domain) {
  const auto* grid = std::get_if<geometry::Grid>(&domain);
  if (grid == nullptr) return {simulation::site_count(domain)};
  return {grid->cells.begin(), grid->cells.begin() + grid->dimension};
}

std::vector<std::pair<std::string, std::vector<double>>> FieldSet::axes() const {
  std::vector<std::pair<std::string, std::vector<double>>> result{{"x", {}}, {"y", {}}, {"z", {}}};
  if (const auto* grid = std::get_if<geometry::Grid>(&domain)) {
    result.resize(grid->dimension);
    for (int axis = 0; axis < grid->dimension; ++axis) {
      for (int i = 0; i < grid->cells[axis]; ++i) {
        result[axis].second.push_back(grid->centre({i, i, i})[axis]);
      }
    }
  } else {
    for (const geometry::Point& site : simulation::sites_of(domain)) {
      for (int axis = 0; axis < 3; ++axis) result[axis].second.push_back(site[axis]);
    }
  }
  if (!times.empty()) result.emplace_back("t", times);
  return result;
}

}  // namespace auricle::io
