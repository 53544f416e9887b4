#pragma once

#include <span>
#include <string_view>

namespace auricle {

/// A text file that `auricle_embed` (cmake/embed.cmake) compiled into the program.
struct EmbeddedFile {
  std::string_view name;  ///< Without its folder.
  std::string_view text;
};

}  // namespace auricle
