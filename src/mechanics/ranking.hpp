#pragma once

#include <map>

#include "mechanics/study.hpp"

namespace auricle::mechanics {

/// Ranks models: the lower, the better.
class Criterion {
 public:
  Criterion(std::span<const Moments> specimens, std::size_t value_count);

  /// The share by which each further parameter must lower the error.
  [[nodiscard]] double price() const { return std::expm1(log_price_); }

  /// The error, but no less than rounding leaves of an exact fit.
  [[nodiscard]] double resolved(double error) const { return std::max(error, floor_); }

  /// An exponent near its bound counts as three parameters, since such a term can chase one point.
  [[nodiscard]] double operator()(const Model& model) const;

 private:
  std::vector<Columns> columns_;
  double floor_ = 0;
  double log_price_;
};

/// The models that searches found, best first.
///
/// A search places the free faces of uniaxial tests by one law, so its errors are only estimates
/// for laws that place them elsewhere. Those that matter are balanced: fitted again with faces of
/// their own.
class Ranking {
 public:
  /// The model of least `rank` comes first.
  Ranking(Specimens specimens, std::function<double(const Model&)> rank)
      : specimens_(specimens), rank_(std::move(rank)) {}

  /// Takes a search's models in place of earlier estimates, and balances the first few of each
  /// size. `faces_moved` says that it did not place the faces as isotropy does.
  void update(std::vector<Model> models, bool faces_moved);

  [[nodiscard]] const std::vector<Model>& models() const { return models_; }

  /// The first model that `accept` takes, balanced. Null if it takes none.
  [[nodiscard]] const Model* first(const std::function<bool(const Model&)>& accept);

 private:
  [[nodiscard]] bool is_estimate(const Model& model) const;
  void sort_from(std::size_t first);

  Specimens specimens_;
  std::function<double(const Model&)> rank_;
  std::vector<Model> models_;
  std::map<TermSet, Model> balanced_;
  bool faces_moved_ = false;
};

}  // namespace auricle::mechanics
