#include "mechanics/ranking.hpp"

#include <algorithm>

#include "core/threads.hpp"

namespace auricle::mechanics {

Criterion::Criterion(std::span<const Moments> specimens, std::size_t value_count) {
  for (const Moments& moments : specimens) {
    floor_ += 1e-13 * moments.stress_squared;
    columns_.push_back(moments.columns);
  }
  // The Bayesian information criterion asks ln(n) / n. But the residuals along a measured curve are
  // far from independent, and with many points that would admit any term.
  const double n = static_cast<double>(value_count) / static_cast<double>(specimens.size());
  log_price_ = std::max(std::log(n) / n, std::log(1.05));
}

double Criterion::operator()(const Model& model) const {
  double parameters = parameter_count(model.terms);
  for (std::size_t s = 0; s < columns_.size(); ++s) {
    for (const Term& term : model.laws[s].terms) {
      const bool is_spike = term.exponent * columns_[s].largest[term.id / 2] > 0.9 * kSteepest;
      if (is_spike && term.amplitude > 0) parameters += 2 / static_cast<double>(columns_.size());
    }
  }
  return std::log(resolved(model.error)) + log_price_ * parameters;
}

void Ranking::update(std::vector<Model> models, bool faces_moved) {
  constexpr int kLeadersOfASize = 4;
  constexpr int kMostRounds = 4;
  faces_moved_ = faces_moved;
  models_ = std::move(models);
  std::erase_if(models_, [&](const Model& model) { return balanced_.contains(model.terms); });
  for (const auto& [terms, model] : balanced_) models_.push_back(model);
  sort_from(0);
  // Balancing the leaders may let others take the lead.
  for (int round = 0; round < kMostRounds; ++round) {
    std::array<int, kMostTerms + 1> seen{};
    std::vector<Model*> leaders;
    for (Model& model : models_) {
      if (++seen[size_of(model.terms)] > kLeadersOfASize) continue;
      if (is_estimate(model)) {
        leaders.push_back(&model);
      } else {
        balanced_.try_emplace(model.terms, model);
      }
    }
    if (leaders.empty()) return;
    parallel_for(leaders.size(), [&](std::size_t i) { balance(specimens_, *leaders[i]); });
    for (const Model* model : leaders) balanced_[model->terms] = *model;
    sort_from(0);
  }
}

const Model* Ranking::first(const std::function<bool(const Model&)>& accept) {
  // Long tables could otherwise take one exact fit for every model.
  int reorderings = 32;
  for (std::size_t i = 0; i < models_.size();) {
    Model& model = models_[i];
    if (!accept(model)) {
      ++i;
    } else if (is_estimate(model)) {
      balance(specimens_, model);
      balanced_[model.terms] = model;
      if (reorderings-- > 0) sort_from(i);
    } else {
      return &balanced_.try_emplace(model.terms, model).first->second;
    }
  }
  return nullptr;
}

bool Ranking::is_estimate(const Model& model) const {
  return !balanced_.contains(model.terms) &&
         (faces_moved_ || moves_free_faces(specimens_, model.laws));
}

void Ranking::sort_from(std::size_t first) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = first; i < models_.size(); ++i) order.emplace_back(rank_(models_[i]), i);
  std::ranges::sort(order);
  std::vector<Model> sorted;
  sorted.reserve(order.size());
  for (const auto& [rank, i] : order) sorted.push_back(std::move(models_[i]));
  std::ranges::move(sorted, models_.begin() + static_cast<std::ptrdiff_t>(first));
}

}  // namespace auricle::mechanics
