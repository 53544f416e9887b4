#include "io/table/manifest.hpp"

#include "io/text.hpp"
#include "io/toml_value.hpp"

namespace auricle::io {
namespace {

/// As on the command line. A list has no need of the commas that names may hold.
std::string manifest_text(const TomlValue& value, bool may_be_list) {
  if (!may_be_list || !value.is_list()) return value.text();
  std::vector<std::string> items;
  for (const TomlValue& item : value.items()) std::erase(items.emplace_back(item.text()), ',');
  return fmt::format("{}", fmt::join(items, ","));
}

void add_manifest_settings(const TomlValue& table, std::vector<std::string_view> keys,
                           TableLayout& layout) {
  for (const TableKey& key : kTableKeys) keys.push_back(key.name);
  table.allow_only(keys);
  if (table.find("area") && table.find("diameter"))
    table["area"].refuse("the diameter is given too", "remove one");
  for (const TableKey& key : kTableKeys) {
    const std::optional<TomlValue> value = table.find(key.name);
    if (!value) continue;
    layout.push_back(
        {std::string(key.name), manifest_text(*value, key.name == "columns"), value->where()});
  }
}

}  // namespace

bool is_manifest(const Path& path) { return ending_of(path) == ".toml"; }

std::vector<TableSource> read_manifest(const Path& path, const TableLayout& overrides) {
  constexpr std::size_t kMostManifestBytes = 1'000'000;
  const TomlValue manifest = TomlValue::parse(read_text(path, kMostManifestBytes), path.string());
  const std::vector<TomlValue> tables = manifest.list("table");
  if (tables.empty())
    manifest.refuse("the manifest lists no table", "add [[table]], and below it file = \"NAME\"");
  TableLayout shared;
  add_manifest_settings(manifest, {"table", "file"}, shared);
  std::vector<TableSource> sources;
  for (const TomlValue& table : tables) {
    TableLayout layout = shared;
    add_manifest_settings(table, {"file"}, layout);
    layout.insert(layout.end(), overrides.begin(), overrides.end());
    const TomlValue file =
        (table.find("file") || !manifest.find("file") ? table : manifest)["file"];
    const Path name = file.file(path.parent_path());
    if (!name.has_filename() || is_manifest(name))
      file.refuse("this must name a text file or a workbook");
    sources.push_back({name, TableSettings(layout, true)});
  }
  return sources;
}

}  // namespace auricle::io
