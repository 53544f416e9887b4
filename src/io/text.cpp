#include "io/text.hpp"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <fstream>

#include "core/error.hpp"

namespace auricle::io {
namespace {

bool is_beyond_ascii(char c) { return static_cast<unsigned char>(c) >= 0x80; }

/// Where a text first leaves plain ASCII, and so where encodings differ. Empty if it never does.
std::string_view telling_part(std::string_view bytes) {
  constexpr std::size_t kLength = 1 << 14;
  for (std::size_t start = 0; start < bytes.size(); start += kLength) {
    char bits = 0;
    for (const char c : bytes.substr(start, kLength)) bits |= c | (c - 1);  // NUL counts too.
    if (is_beyond_ascii(bits)) return bytes.substr(start, 2 * kLength);
  }
  return {};
}

std::string as_utf8(std::string bytes, const Path& path) {
  const std::string_view part = telling_part(bytes);
  if (part.empty()) return bytes;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), part.data(), static_cast<std::int32_t>(part.size()), &status);
  const char* encoding = ucsdet_getName(ucsdet_detect(detector.getAlias(), &status), &status);
  std::string text(bytes.size(), '\0');
  const auto convert = [&] {
    text.resize(ucnv_convert("UTF-8", encoding, text.data(), static_cast<std::int32_t>(text.size()),
                             bytes.data(), static_cast<std::int32_t>(bytes.size()), &status));
  };
  convert();
  if (status == U_BUFFER_OVERFLOW_ERROR) {
    status = U_ZERO_ERROR;
    convert();
  }
  if (U_FAILURE(status)) throw InputError(path.string(), "this is not text", "save it as UTF-8");
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  return text;
}

std::string_view without_blanks(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    if (text.ends_with('\0')) text.remove_suffix(1);
    for (const std::string_view blank :
         {" ", "\t", "\r", "\n", "\x1a", "\u00a0", "\u200b", "\u202f", "\u3000", "\ufeff"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

}  // namespace

void require_file_within(const Path& path, std::size_t most_bytes) {
  if (std::error_code ignored; is_other(status(path, ignored)))
    throw InputError(path.string(), "this is a pipe or device", "save it to a file");
  require_file(path);
  if (file_size(path) <= most_bytes) return;
  throw InputError(path.string(), fmt::format("the file has more than {} bytes", most_bytes),
                   "thin it out");
}

std::string read_text(const Path& path, std::size_t most_bytes) {
  require_file_within(path, most_bytes);
  return as_utf8(read_file(path), path);
}

std::string read_text_start(const Path& path, std::size_t bytes) {
  require_file_within(path, SIZE_MAX);
  std::string start(bytes, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return as_utf8(std::move(start), path);
}

std::string_view trimmed(std::string_view text) {
  const auto is_visible = [](char c) { return c > ' ' && !is_beyond_ascii(c); };
  const bool is_trim = text.empty() || (is_visible(text.front()) && is_visible(text.back()));
  return is_trim ? text : without_blanks(text);
}

std::string name_key(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  UErrorCode status = U_ZERO_ERROR;
  std::string key;
  icu::StringByteSink sink(&key);
  icu::Normalizer2::getNFKCCasefoldInstance(status)->normalizeUTF8(0, name, sink, nullptr, status);
  return key;
}

std::string plain_name(std::string_view text) {
  std::string name = name_key(text);
  std::erase_if(name, [](char c) {
    return std::string_view(" \t\r\n_-()[]{}/\\$^,:#").find(c) != std::string_view::npos;
  });
  return name;
}

std::string excerpt(std::string_view text) {
  constexpr std::int32_t kLength = 40;
  std::string start;
  icu::UnicodeString::fromUTF8(text.substr(0, 4 * kLength))
      .tempSubString(0, kLength)
      .toUTF8String(start);
  std::ranges::replace_if(start, [](unsigned char c) { return c < ' '; }, ' ');
  return start;
}

}  // namespace auricle::io
