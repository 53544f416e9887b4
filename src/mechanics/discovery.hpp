#pragma once

#include "core/progress.hpp"
#include "mechanics/options.hpp"
#include "mechanics/planning.hpp"
#include "mechanics/uncertainty.hpp"

namespace auricle::mechanics {

/// A model, judged on all the data.
struct Assessment {
  std::string label;  ///< A classic law's name, or the network's alpha.
  Model model;
  Score score;
  std::optional<std::string> instability;  ///< Where it is not elliptic.
};

struct Discovery {
  /// As fitted: with their weights, and pooled into one for the network.
  std::vector<Specimen> specimens;
  Library library{};
  TermSet searched = 0;

  Assessment chosen;
  std::string criterion;  ///< Why it was chosen.
  Material material;

  std::vector<Assessment> by_size;       ///< The search's best, while more terms fit better.
  std::vector<Assessment> network_path;  ///< One for each alpha.
  std::vector<Assessment> classics;
  std::vector<Assessment> rivals;  ///< The first few of `rival_count`.
  std::size_t rival_count = 0;
  std::optional<NextTest> next_test;
  Resampling resampling;
  std::vector<HeldOut> held_out;

  /// False if the data do not determine the law, or the law does not explain them.
  bool determined = true;
  std::vector<std::string> warnings;

  void doubt(std::string warning) {
    determined = false;
    warnings.push_back(std::move(warning));
  }
};

/// A rival's error is at most this much above the chosen law's.
inline constexpr double kRivalMargin = 0.05;

/// Finds a short law for the specimens, and what the data say about it.
[[nodiscard]] Discovery discover(std::vector<Specimen> specimens,
                                 const DiscoveryOptions& options = {},
                                 const Progress& progress = {});

}  // namespace auricle::mechanics
