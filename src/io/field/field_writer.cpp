#include "io/field/field_writer.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace auricle::io {

struct FieldFormat {
  std::string_view name;
  void (*write)(const Path& stem, const FieldSet& set);
  std::string (*header)(const FieldSet& set, const Spool& spool) = nullptr;
  std::size_t most_bytes = SIZE_MAX;   ///< In one field.
  std::size_t spool_bytes = SIZE_MAX;  ///< Once a spool has this many, its field starts another.
};

namespace {

constexpr std::array kFieldFormats{
    FieldFormat{"mat", write_mat_fields, mat_spool_header, kMostMatBytes},
    FieldFormat{"npz", write_npz_fields}, FieldFormat{"igb", write_igb_fields, igb_spool_header},
    // XDMF's readers hold an offset in 32 bits.
    FieldFormat{.name = "xdmf", .write = write_xdmf_fields, .spool_bytes = 1 << 26}};

/// The system takes half as long over a file that comes in blocks this large.
constexpr std::size_t kSpoolBlockBytes = 1 << 19;

const FieldFormat& field_format_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const FieldFormat& format : kFieldFormats) {
    if (format.name == name) return format;
    names.push_back(format.name);
  }
  throw InputError("--format", fmt::format("'{}' is unknown", name),
                   fmt::format("choose from {}", fmt::join(names, ", ")));
}

}  // namespace

FieldWriter::FieldWriter(Path stem, std::string_view format, FieldSet set, std::size_t frames)
    : stem_(std::move(stem)), format_(field_format_named(format)), set_(std::move(set)) {
  if (const std::size_t bytes = frames * set_.frame_bytes(); bytes > format_.most_bytes) {
    throw InputError("--format",
                     fmt::format("the recording takes {:.3g} GB, but {} holds at most {:.3g} GB",
                                 1e-9 * bytes, format, 1e-9 * format_.most_bytes),
                     "choose another format, or raise output.interval");
  }
}

void FieldWriter::append(const std::string& name, std::span<const float> values) {
  const auto has_room = [&](const Spool& spool) {
    return spool.name == name && spool.frames * set_.frame_bytes() < format_.spool_bytes;
  };
  const std::size_t index = std::ranges::find_if(set_.spools, has_room) - set_.spools.begin();
  if (index == set_.spools.size()) begin_spool(name, true);
  add_frame(index, values);
}

void FieldWriter::put(const std::string& name, std::span<const float> values) {
  begin_spool(name, false);
  add_frame(set_.spools.size() - 1, values);
}

void FieldWriter::finish() {
  for (std::size_t index = 0; index < set_.spools.size(); ++index) {
    flush(index);
    if (format_.header == nullptr) continue;
    OutputFile file(set_.spools[index].path, std::ios::in);  // With `in`, it is not emptied.
    file.write(format_.header(set_, set_.spools[index]));
    file.close();
  }
  format_.write(stem_, set_);
}

void FieldWriter::begin_spool(const std::string& name, bool timed) {
  // Numbered, because V and v would be one file on some systems.
  Spool spool{name, fmt::format("{}.spool{}", stem_.string(), set_.spools.size()), timed,
              timed ? set_.times.size() - 1 : 0};
  waiting_.push_back(format_.header == nullptr ? "" : format_.header(set_, spool));
  spool.header_bytes = waiting_.back().size();
  set_.spools.push_back(std::move(spool));
}

void FieldWriter::add_frame(std::size_t spool, std::span<const float> values) {
  const bool is_full = ++set_.spools[spool].frames * set_.frame_bytes() >= format_.spool_bytes;
  if (is_full || waiting_[spool].size() + values.size_bytes() >= kSpoolBlockBytes) {
    flush(spool, values);
  } else {
    waiting_[spool] += bytes_of(values);
  }
  if (is_full) waiting_[spool].shrink_to_fit();
}

void FieldWriter::flush(std::size_t spool, std::span<const float> more) {
  OutputFile file(set_.spools[spool].path, std::ios::app);
  file.write(waiting_[spool]);
  file.write(more);
  file.close();
  waiting_[spool].clear();
}

}  // namespace auricle::io
