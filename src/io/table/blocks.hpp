#pragma once

#include "io/table/header.hpp"

namespace auricle::io {

inline constexpr std::size_t kMostBlocks = 10'000;

/// Rows of numbers under one header.
struct Block {
  const Sheet* sheet = nullptr;
  Header header;
  /// The text above it, nearest first.
  std::vector<std::string> titles;
  std::vector<std::size_t> rows;
  /// Rows among or below those that hold remarks or totals.
  std::vector<std::size_t> remarks;

  /// Such as "A6:C30".
  [[nodiscard]] std::string range() const;
};

struct FoundBlocks {
  std::vector<Block> blocks;
  /// Rows of numbers that belong to none of them.
  std::vector<std::size_t> stray_rows;
};

/// The blocks whose headers are understood, whether stacked or side by side.
[[nodiscard]] FoundBlocks find_blocks(const Sheet& sheet, const TableSettings& settings);

/// The header above the sheet's first table of numbers, whatever it says. Nothing if there is no
/// such table.
[[nodiscard]] std::optional<Header> first_header(const Sheet& sheet, const TableSettings& settings);

/// The blocks below this header, which titles part from each other.
[[nodiscard]] FoundBlocks blocks_under(const Sheet& sheet, const TableSettings& settings,
                                       const Header& header);

}  // namespace auricle::io
