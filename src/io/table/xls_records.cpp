// The layouts are those of Microsoft's [MS-CFB] and [MS-XLS].

#include "io/table/xls_records.hpp"

#include <algorithm>
#include <cstring>

#include "core/error.hpp"
#include "io/table/workbook.hpp"

namespace auricle::io {
namespace {

/// Little-endian bytes. Reading past their end throws `std::out_of_range`.
struct XlsBytes {
  std::string_view bytes;

  [[nodiscard]] std::string_view part(std::size_t at, std::size_t size) const {
    if (bytes.substr(at).size() < size) throw std::out_of_range("cut short");
    return bytes.substr(at, size);
  }
  template <class Value>
  [[nodiscard]] Value get(std::size_t at) const {
    Value value;
    const std::string_view source = part(at, sizeof value);
    std::memcpy(&value, source.data(), source.size());
    return value;
  }
  [[nodiscard]] unsigned u8(std::size_t at) const { return get<std::uint8_t>(at); }
  [[nodiscard]] unsigned u16(std::size_t at) const { return get<std::uint16_t>(at); }
  [[nodiscard]] std::size_t u32(std::size_t at) const { return get<std::uint32_t>(at); }
};

constexpr std::size_t kFirstSpecialSector = 0xfffffffa;

/// Joins the sectors from `first` on, each of which `table` links to the next.
std::string follow_sectors(std::string_view sectors, std::size_t size, XlsBytes table,
                           std::size_t first) {
  std::string joined;
  for (std::size_t at = first; at < kFirstSpecialSector; at = table.u32(4 * at)) {
    joined += sectors.substr(at * size, size);
    if (joined.size() > sectors.size() || at * size == sectors.size())
      throw std::out_of_range("a loop");
  }
  return joined;
}

/// The stream of records inside the compound file. Empty if there is none.
std::string workbook_stream(XlsBytes file) {
  const std::size_t size = file.u16(30) == 12 ? 4096 : 512;
  const XlsBytes sectors{file.bytes.substr(size)};
  std::string index(file.part(76, 436));
  for (std::size_t at = file.u32(68); at < kFirstSpecialSector;
       at = sectors.u32((at + 1) * size - 4)) {
    index += sectors.part(at * size, size - 4);
    if (index.size() > file.bytes.size()) throw std::out_of_range("a loop");
  }
  std::string table;
  for (std::size_t at = 0; at < 4 * file.u32(44); at += 4) {
    table += sectors.part(XlsBytes{index}.u32(at) * size, size);
    if (table.size() > file.bytes.size()) throw std::out_of_range("a loop");
  }
  const auto stream = [&](std::size_t first) {
    return follow_sectors(sectors.bytes, size, {table}, first);
  };
  const std::string directory = stream(file.u32(48));
  for (std::size_t at = 0; at < directory.size(); at += 128) {
    const XlsBytes entry{XlsBytes{directory}.part(at, 128)};
    std::string name(entry.part(0, std::min(64U, entry.u16(64))));
    std::erase(name, '\0');
    if (name != "Workbook" && name != "Book") continue;
    if (entry.u32(120) >= file.u32(56)) return stream(entry.u32(116));
    return follow_sectors(stream(XlsBytes{directory}.u32(116)), 64, {stream(file.u32(60))},
                          entry.u32(116));
  }
  return "";
}

class XlsScan {
 public:
  std::vector<XlsExtras> sheets;
  std::size_t claimed_cells = 0;
  bool is_encrypted = false;

  explicit XlsScan(XlsBytes stream) {
    for (std::size_t at = 0; at + 4 <= stream.bytes.size() && !is_encrypted;
         at += 4 + stream.u16(at + 2)) {
      if (const auto start = starts_.find(at); start != starts_.end()) current_ = start->second;
      const XlsBytes record{stream.part(at + 4, stream.u16(at + 2))};
      const auto type = static_cast<Record>(stream.u16(at));
      // A chart inside a sheet has records of its own, between a second kBegin and kEnd.
      depth_ += static_cast<int>(type == Record::kBegin) - static_cast<int>(type == Record::kEnd);
      if (type == Record::kDimensions) count_cells(record);
      if (!current_) read_global(type, record);
      if (current_ && depth_ == 1) read_local(type, record, sheets[*current_]);
      if (depth_ == 0 && current_ == sheets.size() - 1) break;
    }
    if (depth_ != 0 && !is_encrypted) throw std::out_of_range("a sheet has no end");
  }

 private:
  enum class Record : std::uint16_t {
    kFormula = 0x06,
    kEnd = 0x0a,
    kPassword = 0x2f,
    kSheet = 0x85,
    kManyRk = 0xbd,
    kStyle = 0xe0,
    kMerged = 0xe5,
    kDimensions = 0x200,
    kNumber = 0x203,
    kBoolOrError = 0x205,
    kRow = 0x208,
    kRk = 0x27e,
    kFormat = 0x41e,
    kBegin = 0x809,
  };

  void count_cells(XlsBytes record) {
    claimed_cells += record.bytes.size() >= 14 ? record.u32(4) * record.u16(10)
                                               : std::size_t{record.u16(2)} * record.u16(6);
  }

  void read_global(Record type, XlsBytes record) {
    if (type == Record::kPassword) is_encrypted = true;
    if (type == Record::kSheet) {
      starts_[record.u32(0)] = sheets.size();
      sheets.push_back({.is_hidden = (record.u8(4) & 3) != 0});
    }
    if (type == Record::kFormat) {
      // The code's length comes first, and must not be taken for a letter.
      formats_[record.u16(0)] = kind_shown_by(0, without_nul(record.bytes.substr(3)));
    }
    if (type == Record::kStyle) {
      const unsigned id = record.u16(2);
      styles_.push_back(formats_.contains(id) ? formats_[id]
                                              : kind_shown_by(static_cast<int>(id), ""));
    }
  }

  static std::string without_nul(std::string_view bytes) {
    std::string text(bytes);
    std::erase(text, '\0');
    return text;
  }

  [[nodiscard]] Cell::Kind kind_of(unsigned style) const {
    return style < styles_.size() ? styles_[style] : Cell::Kind::kNumber;
  }

  [[nodiscard]] Cell formula_result(XlsBytes record) const {
    if (record.u16(12) != 0xffff) return {kind_of(record.u16(4)), "", record.get<double>(6)};
    if (record.u8(6) == 3) return {};
    return {Cell::Kind::kError, "a formula's text or error"};
  }

  void read_local(Record type, XlsBytes record, XlsExtras& sheet) const {
    const auto cell = [&](unsigned offset = 0) -> Cell& {
      return sheet.cells[{record.u16(0), record.u16(2) + offset}];
    };
    if (type == Record::kFormula) cell() = formula_result(record);
    if (type == Record::kBoolOrError) cell() = {Cell::Kind::kError, "an error or truth value"};
    if (type == Record::kRow && (record.u8(12) & 0x20) != 0) ++sheet.hidden_rows;
    if (type == Record::kNumber || type == Record::kRk || type == Record::kManyRk) {
      const std::size_t count = type == Record::kManyRk ? record.bytes.substr(6).size() / 6 : 1;
      for (unsigned i = 0; i < count; ++i) {
        if (kind_of(record.u16(4 + 6 * i)) == Cell::Kind::kPercent)
          cell(i).kind = Cell::Kind::kPercent;
      }
    }
    for (std::size_t at = 2; type == Record::kMerged && at < record.bytes.size(); at += 8) {
      sheet.merged.push_back(
          {record.u16(at) + 1, record.u16(at + 4), record.u16(at + 2) + 1, record.u16(at + 6)});
    }
  }

  std::map<std::size_t, std::size_t> starts_;
  std::optional<std::size_t> current_;
  int depth_ = 0;
  std::map<unsigned, Cell::Kind> formats_;
  std::vector<Cell::Kind> styles_;
};

}  // namespace

std::vector<XlsExtras> read_xls_extras(const Path& path) try {
  const std::string stream = workbook_stream({read_file(path)});
  XlsScan scan({stream});
  if (stream.empty() || scan.is_encrypted) {
    throw InputError(path.string(), "this is not a workbook, or it has a password",
                     "save the tables as .xlsx, without one");
  }
  if (scan.claimed_cells > kMostTableCells) {
    throw InputError(path.string(),
                     fmt::format("the sheets claim more than {} cells", kMostTableCells),
                     "thin them out");
  }
  return std::move(scan.sheets);
} catch (const std::out_of_range&) {
  throw InputError(path.string(), "the workbook is damaged or cut short", "save or copy it again");
}

}  // namespace auricle::io
