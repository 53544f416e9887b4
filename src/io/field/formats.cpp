#include "io/field/formats.hpp"

#include <bit>
#include <cerrno>

namespace auricle::io {

static_assert(std::endian::native == std::endian::little, "the writers store memory as it is");

Shape site_shape(const simulation::Domain& domain) {
  const auto* grid = std::get_if<geometry::Grid>(&domain);
  if (grid == nullptr) return {simulation::site_count(domain)};
  return {grid->cells.begin(), grid->cells.begin() + grid->dimension};
}

Shape FieldSet::shape_of(const SpooledField& field) const {
  Shape shape = site_shape(domain);
  if (field.timed) shape.push_back(times.size());
  return shape;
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

BytePieces SpooledField::pieces(std::size_t offset, std::size_t bytes) const {
  const auto file = std::make_shared<std::ifstream>(spool, std::ios::binary);
  file->seekg(static_cast<std::streamoff>(kSpoolGap + offset));
  return [file, bytes, path = spool, block = std::string()]() mutable {
    block.resize(std::min<std::size_t>(bytes, 1 << 20));
    bytes -= block.size();
    if (!file->read(block.data(), std::ssize(block))) {
      throw std::system_error(errno, std::generic_category(), path.string());
    }
    return std::string_view(block);
  };
}

void fill_gap(const SpooledField& field, std::string_view header) {
  OutputFile file(field.spool, std::ios::in);  // With `in`, the file is not emptied.
  file.write(header);
  file.close();
}

}  // namespace auricle::io
