#pragma once

#include "io/json.hpp"
#include "mechanics/range.hpp"

namespace auricle::io {

inline constexpr std::array<std::string_view, 2> kFibresNames{"tension", "both"};

/// One entry for each term that is not zero.
[[nodiscard]] Json terms_json(const mechanics::Law& law);

/// The content of law.json.
[[nodiscard]] Json material_json(const mechanics::Material& material);

/// The file itself, or the law.json in a run's folder.
[[nodiscard]] Path law_file_at(const Path& given);

[[nodiscard]] mechanics::Material read_material(const Path& path);

}  // namespace auricle::io
