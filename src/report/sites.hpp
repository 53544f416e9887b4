#pragma once

#include "pinn/problem.hpp"
#include "report/canvas.hpp"

// Which of a recording's sites the page shows, and how.
namespace auricle::report {

/// The problem's tissue, with pixels that match the recording's if it is an image.
[[nodiscard]] Canvas canvas_of(const pinn::Problem& problem);

struct ShownSites {
  /// Dense sites are painted onto the canvas. Sparse ones are dots.
  bool painted = false;
  /// For each point of the canvas, the site nearest to it or -1; or the site of each dot.
  std::vector<int> columns;
  /// Those among them that have a sample, once each.
  std::vector<int> sampled;
};

[[nodiscard]] ShownSites shown_sites(const pinn::Recording& recording, const Canvas& canvas);

/// Where to draw sites. Those inside a solid move to its surface, where they can be seen.
[[nodiscard]] std::vector<geometry::Point> marks_for(std::vector<geometry::Point> sites,
                                                     const Canvas& canvas);

}  // namespace auricle::report
