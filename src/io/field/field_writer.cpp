#include "io/field/field_writer.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/mesh/formats.hpp"

namespace auricle::io {
namespace {

/// An .igb file holds no positions, so the recording's sites go beside it as an openCARP mesh.
void write_igb_with_mesh(const Path& stem, const FieldSet& set) {
  write_igb_fields(stem, set);
  if (set.times.empty() || std::holds_alternative<geometry::Grid>(set.domain)) return;
  const auto* mesh = std::get_if<geometry::Mesh>(&set.domain);
  write_opencarp(stem, mesh != nullptr ? *mesh : geometry::Mesh{simulation::sites_of(set.domain)});
}

struct FieldFormat {
  std::string_view name;
  void (*write)(const Path& stem, const FieldSet& set);
  double most_bytes = HUGE_VAL;  ///< In one field.
};

constexpr std::array kFieldFormats{
    FieldFormat{"mat", write_mat_fields, kMostMatBytes}, FieldFormat{"npz", write_npz_fields},
    FieldFormat{"igb", write_igb_with_mesh}, FieldFormat{"xdmf", write_xdmf_fields}};

}  // namespace

std::vector<std::string> field_format_names() {
  std::vector<std::string> names;
  names.reserve(kFieldFormats.size());
  for (const FieldFormat& format : kFieldFormats) names.emplace_back(format.name);
  return names;
}

FieldWriter::FieldWriter(Path stem, std::string_view format, FieldSet set, std::size_t frames)
    : stem_(std::move(stem)), set_(std::move(set)) {
  const auto* found = std::ranges::find(kFieldFormats, format, &FieldFormat::name);
  if (found == kFieldFormats.end()) {
    throw InputError("--format", fmt::format("'{}' is unknown", format),
                     fmt::format("choose from {}", fmt::join(field_format_names(), ", ")));
  }
  write_ = found->write;
  const auto bytes =
      static_cast<double>(sizeof(float) * frames * simulation::site_count(set_.domain));
  if (bytes > found->most_bytes) {
    throw InputError("--format",
                     fmt::format("the recording takes {:.3g} GB, but {} holds at most {:.3g} GB",
                                 bytes / 1e9, format, found->most_bytes / 1e9),
                     "choose another format, or raise output.interval");
  }
}

void FieldWriter::append(const std::string& name, std::span<const float> values) {
  spool(name, true, values);
}

void FieldWriter::put(const std::string& name, std::span<const float> values) {
  spool(name, false, values);
}

void FieldWriter::spool(const std::string& name, bool timed, std::span<const float> values) {
  // Numbered, because V and v would be one file on some systems.
  const auto index =
      std::ranges::find(set_.fields, name, &SpooledField::name) - set_.fields.begin();
  const Path path = fmt::format("{}.spool{}", stem_.string(), index);
  OutputFile file(path, std::ios::app);
  if (index == std::ssize(set_.fields)) {
    set_.fields.push_back({name, path, timed});
    file.write(std::string(kSpoolGap, ' '));
  }
  file.write(values);
  file.close();
}

}  // namespace auricle::io
