#pragma once

#include <string>
#include <string_view>

namespace auricle::io {

/// Puts right what people type, and word processors make of it, where the meaning is plain: curly
/// quotes, odd spaces and minus signs, `.5`, `True`, and Windows paths in double quotes. Lines keep
/// their numbers.
[[nodiscard]] std::string as_strict_toml(std::string_view typed);

}  // namespace auricle::io
