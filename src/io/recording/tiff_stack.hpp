#pragma once

#include "io/recording/format.hpp"

namespace auricle::io {

/// What the description on a TIFF file's first page says about its pages.
struct TiffStack {
  /// Channels, slices and frames, in the order in which they vary from page to page.
  std::string order = "CZT";
  std::map<char, std::size_t> counts{{'C', 1}, {'Z', 1}, {'T', 1}};
  bool imagej = false;
  double scale = 1;  ///< A value is the stored number times this, plus `offset`.
  double offset = 0;
  Spacing pixel;
  Spacing frame;

  [[nodiscard]] std::size_t pages() const {
    return value_count({counts.at('C'), counts.at('Z'), counts.at('T')});
  }
  [[nodiscard]] std::size_t page(std::size_t channel, std::size_t slice, std::size_t time) const;
};

/// Understands ImageJ's and OME's descriptions. With any other, each of the `pages` is a frame.
/// `resolution` is the file's pixels per unit along x and y.
[[nodiscard]] TiffStack describe_stack(const std::string& description, std::size_t pages,
                                       const std::vector<double>& resolution, const Path& path);

}  // namespace auricle::io
