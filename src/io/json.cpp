#include "io/json.hpp"

#include "core/error.hpp"

namespace auricle::io {

std::string_view cause_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return message.substr(message.find("] ") + 2);
}

Json read_json(const Path& path) {
  const std::string text = read_file(path);
  for (std::ptrdiff_t depth = 0; const char mark : text) {
    if (mark == '[' || mark == '{') ++depth;
    if (mark == ']' || mark == '}') --depth;
    // Copying a value recurses, so a deep one would overflow the stack.
    if (depth > 1000) throw InputError(path.string(), "not valid JSON: it is nested too deeply");
  }
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw InputError(path.string(), fmt::format("not valid JSON: {}", cause_of(error)));
  }
}

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void write_json(const Path& path, const Json& json) { write_file(path, to_text(json)); }

void require_format_version(const Json& stored, int newest, const Path& path) {
  const auto version = stored.find("format_version");
  if (version == stored.end() || !version->is_number_integer() || *version < 1) {
    throw InputError(path.string(), "there is no format_version", "give a file that Auricle wrote");
  }
  if (*version > newest) {
    throw InputError(path.string(),
                     fmt::format("format_version is {}, but this release reads up to {}",
                                 version->dump(), newest),
                     "upgrade Auricle");
  }
}

}  // namespace auricle::io
