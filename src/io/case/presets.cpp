#include "io/case/presets.hpp"

#include "io/files.hpp"

namespace auricle::io {

std::optional<std::string_view> preset_named(std::string_view name) {
  for (const EmbeddedFile& file : preset_files()) {
    if (Path(file.name).stem() == name) return file.text;
  }
  return std::nullopt;
}

std::string preset_names() {
  std::string names;
  for (const EmbeddedFile& file : preset_files()) {
    names.append(names.empty() ? "" : ", ").append(Path(file.name).stem());
  }
  return names;
}

}  // namespace auricle::io
