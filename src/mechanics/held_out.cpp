#include "mechanics/held_out.hpp"

#include <set>

#include "core/threads.hpp"

namespace auricle::mechanics {
namespace {

/// The curves of some tests, and the moments of a specimen's other curves.
struct Split {
  Specimen held;
  Moments rest;
};

Split split(const Study& study, std::size_t specimen, const std::set<std::string>& tests) {
  Split parts;
  std::vector<Design::Rows> rows;
  for (Eigen::Index first = 0; const Curve& curve : study.specimens[specimen].curves) {
    if (tests.contains(curve.test)) {
      parts.held.curves.push_back(curve);
      rows.push_back({first, std::ssize(curve.stresses)});
    }
    first += std::ssize(curve.stresses);
  }
  parts.rest = without(study.moments[specimen], study.designs[specimen]->moments(rows));
  return parts;
}

}  // namespace

std::vector<HeldOut> leave_tests_out(
    const Study& study, const std::function<std::vector<Law>(std::span<const Moments>)>& discover,
    const Progress& progress) {
  constexpr std::size_t kMostFolds = 16;
  const std::vector<std::string> names = test_names(study.specimens);
  if (names.size() < 2) return {};
  std::vector<HeldOut> folds(std::min(names.size(), kMostFolds));
  for (std::size_t i = 0; i < names.size(); ++i) folds[i % folds.size()].tests.push_back(names[i]);
  for (std::size_t f = 0; f < folds.size(); ++f) {
    progress.advance(static_cast<double>(f) / static_cast<double>(folds.size()),
                     "leaving each test out");
    const std::set<std::string> tests(folds[f].tests.begin(), folds[f].tests.end());
    std::vector<Split> splits(study.specimens.size());
    parallel_for(splits.size(), [&](std::size_t s) { splits[s] = split(study, s, tests); });
    std::vector<Moments> rest;
    std::vector<Specimen> held;
    for (std::size_t s = 0; s < splits.size(); ++s) {
      if (splits[s].held.curves.size() == study.specimens[s].curves.size()) continue;
      rest.push_back(std::move(splits[s].rest));
      held.push_back(std::move(splits[s].held));
    }
    if (value_count(held) > 0) folds[f].score = score(held, discover(rest));
  }
  std::erase_if(folds, [](const HeldOut& fold) { return fold.score.r2.empty(); });
  return folds;
}

}  // namespace auricle::mechanics
