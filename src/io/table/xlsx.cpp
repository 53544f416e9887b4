#include <algorithm>
#include <charconv>
#include <map>
#include <pugixml.hpp>

#include "core/error.hpp"
#include "io/table/number.hpp"
#include "io/table/workbook.hpp"
#include "io/text.hpp"
#include "io/zip_archive.hpp"

namespace auricle::io {
namespace {

/// Some programs write <x:row> for <row>.
bool has_local_name(const char* name, std::string_view local) {
  const char* end = name;
  for (; *end != '\0'; ++end) name = *end == ':' ? end + 1 : name;
  return std::string_view(name, end) == local;
}

template <class Visit>
void for_each_element(pugi::xml_node parent, std::string_view name, const Visit& visit) {
  for (pugi::xml_node node = parent.first_child(); node; node = node.next_sibling()) {
    if (has_local_name(node.name(), name)) visit(node);
  }
}

pugi::xml_node element_in(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return has_local_name(node.name(), name); });
}

/// A string is whole, or in runs of different fonts, as when it has a subscript.
std::string rich_text(pugi::xml_node string) {
  std::string text = element_in(string, "t").text().get();
  for_each_element(string, "r",
                   [&](pugi::xml_node run) { text += element_in(run, "t").text().get(); });
  for (std::size_t at = 0; (at = text.find("_x000D_", at)) != std::string::npos;)
    text.replace(at, 7, 7, ' ');
  return std::string(trimmed(text));
}

class XlsxReader {
 public:
  explicit XlsxReader(const Path& path)
      : path_(path),
        archive_(path),
        bytes_left_(std::min(kMostUnpacked, kAlwaysUnpacked + kBestRatio * file_size(path))) {}

  std::vector<Sheet> read() {
    if (archive_.find("xl/workbook.xml") == nullptr) {
      throw InputError(path_.string(), "this zip file is not an .xlsx workbook",
                       "save the tables as .xlsx or CSV");
    }
    const std::map<std::string, std::string> parts = read_relations();
    std::vector<Sheet> sheets;
    with_part("xl/workbook.xml", [&](pugi::xml_node book) {
      is_calculated_on_load_ = element_in(book, "calcPr").attribute("fullCalcOnLoad").as_bool();
      for_each_element(element_in(book, "sheets"), "sheet", [&](pugi::xml_node entry) {
        const auto part = parts.find(
            entry.find_attribute([](auto one) { return has_local_name(one.name(), "id"); })
                .value());
        if (part == parts.end()) refuse("a sheet is missing");
        Sheet& sheet = add_sheet(sheets, path_, entry.attribute("name").value());
        sheet.is_hidden =
            std::string_view(entry.attribute("state").as_string("visible")) != "visible";
        with_part(part->second, [&](pugi::xml_node root) { read_sheet(root, sheet); });
      });
    });
    return sheets;
  }

 private:
  /// Real workbooks unpack to 5 to 30 times their size, and zip bombs to 1,000 times.
  static constexpr std::uint64_t kBestRatio = 100;
  static constexpr std::uint64_t kAlwaysUnpacked = 10'000'000;
  static constexpr std::uint64_t kMostUnpacked = 500'000'000;

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(path_.string(), fmt::format("the workbook is damaged: {}", cause),
                     "save it again");
  }

  void with_part(const std::string& name, const std::function<void(pugi::xml_node root)>& use) {
    const ZipArchive::Member* const member = archive_.find(name);
    if (member == nullptr) refuse(fmt::format("{} is missing", excerpt(name)));
    std::string xml = archive_.read(*member, bytes_left_);
    bytes_left_ -= xml.size();
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer_inplace(xml.data(), xml.size(),
                                     pugi::parse_cdata | pugi::parse_escapes |
                                         pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata);
    if (!parsed) refuse(fmt::format("{}: {}", excerpt(name), parsed.description()));
    use(document.document_element());
  }

  /// Reads the strings and styles, and returns each part's path by its id.
  std::map<std::string, std::string> read_relations() {
    std::map<std::string, std::string> parts;
    with_part("xl/_rels/workbook.xml.rels", [&](pugi::xml_node root) {
      for_each_element(root, "Relationship", [&](pugi::xml_node relation) {
        const std::string_view type = relation.attribute("Type").value();
        const std::string& part = parts[relation.attribute("Id").value()] =
            (Path("/xl") / relation.attribute("Target").value()).lexically_normal().relative_path();
        if (type.ends_with("/styles"))
          with_part(part, [&](pugi::xml_node styles) { read_styles(styles); });
        if (!type.ends_with("/sharedStrings") || archive_.find(part) == nullptr) return;
        with_part(part, [&](pugi::xml_node table) {
          for_each_element(table, "si",
                           [&](pugi::xml_node item) { strings_.push_back(rich_text(item)); });
        });
      });
    });
    return parts;
  }

  void read_styles(pugi::xml_node root) {
    std::map<int, Cell::Kind> custom;
    for_each_element(element_in(root, "numFmts"), "numFmt", [&](pugi::xml_node format) {
      const int id = format.attribute("numFmtId").as_int();
      custom[id] = kind_shown_by(id, format.attribute("formatCode").value());
    });
    for_each_element(element_in(root, "cellXfs"), "xf", [&](pugi::xml_node style) {
      const int id = style.attribute("numFmtId").as_int();
      styles_.push_back(custom.contains(id) ? custom[id] : kind_shown_by(id, ""));
    });
  }

  void read_sheet(pugi::xml_node root, Sheet& sheet) const {
    std::size_t line = 0;
    for_each_element(element_in(root, "sheetData"), "row", [&](pugi::xml_node row) {
      line = row.attribute("r").as_ullong(line + 1);
      std::size_t next = 0;
      for_each_element(row, "c", [&](pugi::xml_node cell) {
        std::string_view name = cell.attribute("r").value();
        const std::size_t column = take_column_letters(name).value_or(next);
        read_cell(cell, sheet, line, column);
        next = column + 1;
      });
      if (next > 0 && row.attribute("hidden").as_bool()) ++sheet.hidden_rows;
    });
    for_each_element(element_in(root, "mergeCells"), "mergeCell", [&](pugi::xml_node merged) {
      if (const auto range = parse_range(merged.attribute("ref").value())) sheet.fill_down(*range);
    });
  }

  void read_cell(pugi::xml_node cell, Sheet& sheet, std::size_t line, std::size_t column) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    const std::string_view value = trimmed(element_in(cell, "v").text().get());
    const auto add = [&](Cell::Kind kind, std::string_view text) {
      sheet.add(line, column, {text.empty() ? Cell::Kind::kEmpty : kind, text});
    };
    // Programs that cannot calculate save nothing or 0 for a formula, and ask Excel to do it.
    const bool is_placeholder = value.empty() || (value == "0" && is_calculated_on_load_);
    if (type == "n" && is_placeholder && element_in(cell, "f"))
      return add(Cell::Kind::kFormula, "=");
    if (type == "inlineStr") return add(Cell::Kind::kText, rich_text(element_in(cell, "is")));
    if (type == "str" || value.empty()) return add(Cell::Kind::kText, value);
    if (type == "b") return add(Cell::Kind::kText, value == "0" ? "FALSE" : "TRUE");
    if (type == "s") return add(Cell::Kind::kText, shared_string(value));
    const std::optional<double> number = parse_decimal(value, '.');
    if (type != "n" || !number)
      return add(type == "d" ? Cell::Kind::kDate : Cell::Kind::kError, value);
    const std::size_t style = cell.attribute("s").as_uint();
    add_number(sheet, line, column,
               {style < styles_.size() ? styles_[style] : Cell::Kind::kNumber, value, *number});
  }

  [[nodiscard]] const std::string& shared_string(std::string_view digits) const {
    std::size_t index = SIZE_MAX;
    std::from_chars(digits.data(), digits.data() + digits.size(), index);
    if (index >= strings_.size()) refuse("a cell's text is missing");
    return strings_[index];
  }

  Path path_;
  ZipArchive archive_;
  std::uint64_t bytes_left_;
  bool is_calculated_on_load_ = false;
  std::vector<std::string> strings_;
  std::vector<Cell::Kind> styles_;
};

}  // namespace

std::vector<Sheet> read_xlsx(const Path& path) { return XlsxReader(path).read(); }

}  // namespace auricle::io
