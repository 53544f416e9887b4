#pragma once

#include <nlohmann/json_fwd.hpp>
#include <ostream>

namespace auricle::report {

using Json = nlohmann::ordered_json;

/// Writes the self-contained page that draws `data`, whose layout is in docs/report.md.
void write_page(const Json& data, std::ostream& out);

inline constexpr std::size_t kLongestList = 2000;

/// A copy with long lists thinned evenly and long texts cut. Lists of one length stay aligned.
[[nodiscard]] Json abridged(const Json& json);

}  // namespace auricle::report
