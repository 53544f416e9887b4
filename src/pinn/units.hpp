#pragma once

#include <optional>
#include <string>

#include "pinn/recording.hpp"

namespace auricle::pinn {

/// A resting level and a height for each site, as optical recordings need. Sites and times are in
/// the model's units.
struct SiteScales {
  std::vector<Point> sites;
  Interval time;
  /// The recorded change for a rise of 1 in the model. NaN at a site that holds no signal.
  std::vector<float> heights;
  /// [power][site]: the resting level is a polynomial of the `phase`.
  std::vector<float> rests;

  /// From -1 at the first frame to 1 at the last, where it stays.
  [[nodiscard]] double phase(double at) const;
  /// For the recording that the scales are of.
  void to_model(Recording& recording) const;
  /// Each of the recording's sites takes the scale of the nearest one that held a signal.
  void from_model(Recording& recording) const;
};

/// A recording's own units, in terms of the model's.
struct Units {
  double length = 1;  ///< mm in one unit of x.
  double time = 1;    ///< The model's time units in one unit of t.
  double rest = 0;    ///< The recorded potential that the model calls 0,
  double peak = 1;    ///< and the one that it calls 1.
  /// In place of those two, which then stay 0 and 1.
  std::optional<SiteScales> by_site;
  std::string potential_unit;  ///< If it was stated.
  double milliseconds = 1;     ///< In the model's time unit.
  // In the units of x and t, if the user gave them for a file without those arrays.
  std::vector<double> pixel_size;
  std::vector<double> frame_interval;

  /// Converts the sites and times.
  void place_in_model(Recording& recording) const;

  [[nodiscard]] std::vector<Point> from_model(std::vector<Point> positions) const {
    for (Point& position : positions) position = 1 / length * position;
    return positions;
  }

  // By `rest` and `peak`.
  void to_model(std::vector<float>& potentials) const;
  void from_model(std::vector<float>& potentials) const;
};

}  // namespace auricle::pinn
