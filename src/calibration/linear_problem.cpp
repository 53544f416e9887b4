#include "calibration/linear_problem.hpp"

#include <Eigen/Cholesky>

#include "core/subnormals.hpp"
#include "core/threads.hpp"

namespace auricle::calibration {
namespace {

constexpr double kPriorWeight = 1 / (kPriorSpread * kPriorSpread);
/// Of a step in a parameter's logarithm.
constexpr double kLongestStep = 0.4;

/// Single precision is enough for the sums of short parts, but not for the sum of those.
double product(const Vector& a, const Vector& b) {
  const WithoutSubnormals guard;
  constexpr Eigen::Index kPart = 64;
  const Eigen::Index rest = a.size() % kPart;
  double sum = a.head(rest).dot(b.head(rest));
  for (Eigen::Index i = rest; i < a.size(); i += kPart) {
    sum += a.segment<kPart>(i).dot(b.segment<kPart>(i));
  }
  return sum;
}

Eigen::VectorXd damped_step(Eigen::MatrixXd curvature, const Eigen::VectorXd& slope) {
  for (double damping = kPriorWeight;; damping *= 2) {
    Eigen::VectorXd step = curvature.ldlt().solve(slope);
    if (!(step.array().abs() > kLongestStep).any()) return step;
    curvature.diagonal().array() += damping;
  }
}

}  // namespace

std::vector<Vector> probe_curvatures(Shooting& shooting, const Basis& basis, Random random) {
  constexpr int kProbes = 2;
  // So few probes may show next to nothing by chance, so the mean over a level sets a floor.
  constexpr float kFloor = 0.3F;
  std::vector<Vector> curvatures(shooting.windows().size());
  parallel_for(curvatures.size(), [&](std::size_t w) {
    Random own = random.stream(w);
    Vector signs(shooting.windows()[w].count * shooting.rig().recording.sites.size());
    Vector& mean = curvatures[w];
    for (int probe = 0; probe < kProbes; ++probe) {
      for (float& sign : signs) sign = own.uniform() < 0.5 ? -1 : 1;
      const Vector squares = shooting.pull(w, signs).hidden.cwiseAbs2() / kProbes;
      mean = probe == 0 ? squares : mean + squares;
    }
    for (Eigen::Index first = 0; first + basis.size() <= mean.size(); first += basis.size()) {
      auto field = mean.segment(first, basis.size());
      field += kFloor * basis.level_means(field);
    }
  });
  return curvatures;
}

void LinearProblem::Column::add(double share, const Column& other) {
  image += share * other.image;
  hidden += share * other.hidden;
}

LinearProblem::LinearProblem(Shooting& shooting, double variance, Eigen::VectorXd prior,
                             const Memory& memory)
    : shooting_(shooting),
      variance_(variance),
      prior_(std::move(prior)),
      memory_(memory),
      windows_(shooting.windows().size()) {
  parallel_for(windows_.size(), [&](std::size_t w) {
    std::vector<Shooting::Direction> directions;
    for (const Vector& response : memory.responses[w]) {
      directions.push_back({response, directions.size()});
    }
    if (!memory.last_step.empty()) directions.push_back({memory.last_step[w]});
    for (Vector& scaling : shooting.gate_scalings()) directions.push_back({std::move(scaling)});
    std::vector<Vector> images = shooting.push(w, directions);
    for (std::size_t d = 0; d < directions.size(); ++d) {
      Column column{std::move(images[d]), std::move(directions[d].hidden)};
      if (directions[d].parameter) {
        windows_[w].parameters.push_back(std::move(column));
      } else {
        add_direction(windows_[w], std::move(column));
      }
    }
  });
}

double LinearProblem::dot(const Column& a, const Column& b) const {
  return product(a.image, b.image) / variance_ + product(a.hidden, b.hidden);
}

void LinearProblem::deflate(const Window& window, Column& column) const {
  for (const Column& direction : window.directions) column.add(-dot(direction, column), direction);
}

void LinearProblem::add_direction(Window& window, Column column) const {
  const double before = dot(column, column);
  deflate(window, column);
  const double after = dot(column, column);
  if (!(after > 1e-6 * before) || !std::isfinite(after)) return;  // Nothing new but rounding.
  column.image /= std::sqrt(after);
  column.hidden /= std::sqrt(after);
  for (Column& parameter : window.parameters) parameter.add(-dot(column, parameter), column);
  window.directions.push_back(std::move(column));
}

void LinearProblem::add_directions(std::size_t window,
                                   std::span<const Shooting::Direction> directions) {
  std::vector<Vector> images = shooting_.push(window, directions);
  for (std::size_t d = 0; d < directions.size(); ++d) {
    add_direction(windows_[window], {std::move(images[d]), directions[d].hidden});
  }
}

Shooting::Direction LinearProblem::descent(std::size_t window, const Column& target,
                                           const Vector& gradient) const {
  const auto variance = static_cast<float>(variance_);
  const Vector direction = (gradient + variance * target.hidden).array() /
                           (memory_.curvatures[window].array() + variance);
  return {direction.stableNormalized()};
}

Eigen::MatrixXd LinearProblem::curvature() const {
  const Eigen::Index count = prior_.size();
  Eigen::MatrixXd lower = kPriorWeight * Eigen::MatrixXd::Identity(count, count);
  for (const Window& window : windows_) {
    for (Eigen::Index p = 0; p < count; ++p) {
      for (Eigen::Index q = 0; q <= p; ++q) {
        lower(p, q) += dot(window.parameters[p], window.parameters[q]);
      }
    }
  }
  return lower.selfadjointView<Eigen::Lower>();
}

Eigen::MatrixXd LinearProblem::inverse_curvature() const {
  return curvature().ldlt().solve(Eigen::MatrixXd::Identity(prior_.size(), prior_.size()));
}

double LinearProblem::cost(const Estimate& at, std::span<const Vector> residuals) const {
  double sum = kPriorWeight * (at.logs - prior_).squaredNorm();
  for (std::size_t w = 0; w < windows_.size(); ++w) {
    sum += product(residuals[w], residuals[w]) / variance_ + product(at.hidden[w], at.hidden[w]);
  }
  return std::isnan(sum) ? HUGE_VAL : sum;
}

LinearProblem::Solution LinearProblem::solve(const Estimate& at,
                                             std::span<const Vector> residuals) const {
  Solution solution{.remainders = std::vector<Column>(windows_.size())};
  parallel_for(windows_.size(), [&](std::size_t w) {
    solution.remainders[w] = {residuals[w], -at.hidden[w]};
    deflate(windows_[w], solution.remainders[w]);
  });
  Eigen::VectorXd slope = kPriorWeight * (prior_ - at.logs);
  for (std::size_t w = 0; w < windows_.size(); ++w) {
    for (Eigen::Index p = 0; p < slope.size(); ++p) {
      slope[p] += dot(windows_[w].parameters[p], solution.remainders[w]);
    }
  }
  solution.step.logs = damped_step(curvature(), slope);
  solution.cost = kPriorWeight * (at.logs + solution.step.logs - prior_).squaredNorm();
  for (std::size_t w = 0; w < windows_.size(); ++w) {
    Column& remainder = solution.remainders[w];
    for (Eigen::Index p = 0; p < slope.size(); ++p) {
      remainder.add(-solution.step.logs[p], windows_[w].parameters[p]);
    }
    solution.step.hidden.emplace_back(-remainder.hidden - at.hidden[w]);
    solution.cost += dot(remainder, remainder);
  }
  return solution;
}

void LinearProblem::extend(const Solution& solution) {
  parallel_for(windows_.size(), [&](std::size_t w) {
    const Column& target = solution.remainders[w];
    add_directions(w, std::array{descent(w, target, shooting_.pull(w, target.image).hidden)});
  });
}

/// An estimate's error is its column of influence times the errors of the samples and the prior.
/// A sample acts twice: as a residual, and by correcting the simulation for the later ones.
Eigen::MatrixXd LinearProblem::influence_round(
    double inflation, std::vector<std::vector<Shooting::Direction>>& next) {
  const Eigen::Index count = prior_.size();
  const Eigen::MatrixXd inverse = inverse_curvature();
  const pinn::Recording& recording = shooting_.rig().recording;
  std::vector influences(windows_.size(), std::vector<Column>(count));
  next.assign(windows_.size(), {});
  parallel_for(windows_.size(), [&](std::size_t w) {
    const std::vector<Column>& parameters = windows_[w].parameters;
    for (Eigen::Index p = 0; p < count; ++p) {
      Column& column = influences[w][p];
      column = {0 * parameters[p].image, 0 * parameters[p].hidden};
      for (Eigen::Index q = 0; q < count; ++q) column.add(inverse(p, q), parameters[q]);
      const Shooting::Gradient gradient = shooting_.pull(w, column.image);
      next[w].push_back(descent(w, column, gradient.hidden));
      column.image -= gradient.samples;
    }
  });
  Eigen::MatrixXd covariance = kPriorWeight * inverse * inverse;
  std::vector<Vector> by_sample(count, Vector::Zero(recording.values.size()));
  for (Eigen::Index p = 0; p < count; ++p) {
    for (std::size_t w = 0; w < windows_.size(); ++w) {
      const Column& own = influences[w][p];
      const std::size_t first = recording.index(shooting_.windows()[w].first, 0);
      by_sample[p].segment(first, own.image.size()) += own.image;  // Windows share their ends.
      for (Eigen::Index q = 0; q <= p; ++q) {
        covariance(p, q) += product(own.hidden, influences[w][q].hidden);
      }
    }
    for (Eigen::Index q = 0; q <= p; ++q) {
      covariance(p, q) += inflation * product(by_sample[p], by_sample[q]) / variance_;
    }
  }
  return covariance.selfadjointView<Eigen::Lower>();
}

Eigen::MatrixXd LinearProblem::covariance(int rounds, double inflation, const Progress& progress) {
  constexpr double kSettled = 1.15;
  std::vector<std::vector<Shooting::Direction>> next;
  Eigen::MatrixXd now = influence_round(inflation, next);
  for (int round = 0; round < rounds && now.size() > 0; ++round) {
    progress.advance(0.7 + 0.2 * round / rounds, "finding the error bars");
    parallel_for(windows_.size(), [&](std::size_t w) { add_directions(w, next[w]); });
    const Eigen::ArrayXd before = now.diagonal();
    now = influence_round(inflation, next);
    if ((now.diagonal().array() < kSettled * before).all()) break;
  }
  return now;
}

/// Each parameter gets a second, masked way to move, and the problem is solved with and without it.
Eigen::MatrixXd LinearProblem::masking_covariance(const Estimate& at,
                                                  std::span<const Vector> residuals,
                                                  double inflation) {
  constexpr double kMaskedSpread = 0.5;  // Of a logarithm, or of a gate if that moves more.
  const Eigen::Index count = prior_.size();
  if (count == 0) return {};
  std::vector<std::vector<Shooting::Masked>> masked(windows_.size());
  parallel_for(windows_.size(), [&](std::size_t w) { masked[w] = shooting_.mask_parameters(w); });
  const Solution solution = solve(at, residuals);
  Eigen::MatrixXd curvature = Eigen::MatrixXd::Zero(2 * count, 2 * count);
  Eigen::VectorXd slope = Eigen::VectorXd::Zero(2 * count);
  Eigen::VectorXd sizes = Eigen::VectorXd::Ones(count);
  for (std::size_t w = 0; w < windows_.size(); ++w) {
    std::vector<Column> columns = windows_[w].parameters;
    for (Eigen::Index p = 0; p < count; ++p) {
      sizes[p] = std::max(sizes[p], masked[w][p].size);
      columns.push_back({std::move(masked[w][p].image), 0 * at.hidden[w]});
      deflate(windows_[w], columns.back());
    }
    for (Eigen::Index p = 0; p < 2 * count; ++p) {
      slope[p] += dot(columns[p], solution.remainders[w]) / inflation;
      for (Eigen::Index q = 0; q < 2 * count; ++q) {
        curvature(p, q) += dot(columns[p], columns[q]) / inflation;
      }
    }
  }
  curvature.diagonal().head(count).array() += kPriorWeight;
  curvature.diagonal().tail(count) += sizes / (kMaskedSpread * kMaskedSpread);
  slope.head(count).setZero();
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(count, count);
  const Eigen::MatrixXd both = identity.replicate(2, 1);
  const Eigen::MatrixXd moves = curvature.ldlt().solve(both);
  const Eigen::VectorXd shift = moves.transpose() * slope;
  return both.transpose() * moves - curvature.topLeftCorner(count, count).ldlt().solve(identity) +
         shift * shift.transpose();
}

std::vector<std::vector<Vector>> LinearProblem::responses() const {
  std::vector<std::vector<Vector>> all(windows_.size());
  for (std::size_t w = 0; w < windows_.size(); ++w) {
    for (const Column& parameter : windows_[w].parameters) all[w].push_back(parameter.hidden);
  }
  return all;
}

}  // namespace auricle::calibration
