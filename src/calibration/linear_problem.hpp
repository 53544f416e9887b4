#pragma once

#include "calibration/shooting.hpp"

namespace auricle::calibration {

/// Before the data are seen, a parameter's logarithm is known to about this much.
constexpr double kPriorSpread = 2;

/// What one linearisation hands on to the next.
struct Memory {
  /// [window][parameter]: the change in the hidden state that best hides a change in the parameter.
  std::vector<std::vector<Vector>> responses;
  /// For each window: about the diagonal of the Gauss-Newton matrix for the hidden state.
  std::vector<Vector> curvatures;
  std::vector<Vector> last_step;
};

/// Estimates `Memory::curvatures` from the gradients of random sums of the predictions.
[[nodiscard]] std::vector<Vector> probe_curvatures(Shooting& shooting, const Basis& basis,
                                                   Random random);

/// The least squares problem about a run, solved exactly for the parameters together with a few
/// directions of each window's hidden state. Those directions grow as conjugate gradients' would.
class LinearProblem {
 public:
  /// Finds the derivatives for the parameters, about `shooting`'s last run.
  LinearProblem(Shooting& shooting, double variance, Eigen::VectorXd prior, const Memory& memory);

  /// A vector of the problem: the samples' part and the prior's.
  struct Column {
    Vector image;
    Vector hidden;

    void add(double share, const Column& other);
  };

  struct Solution {
    Estimate step;
    std::vector<Column> remainders;  ///< For each window.
    double cost;                     ///< That the step is expected to leave.
  };

  /// The weighted squares of the residuals and of the distance from the prior.
  [[nodiscard]] double cost(const Estimate& at, std::span<const Vector> residuals) const;

  [[nodiscard]] Solution solve(const Estimate& at, std::span<const Vector> residuals) const;

  /// Adds to each window the direction that promises most against the solution's remainder.
  void extend(const Solution& solution);

  /// The covariance of the parameters' logarithms, if the hidden state had only these directions.
  [[nodiscard]] Eigen::MatrixXd inverse_curvature() const;

  /// The covariance that noise and the unknown hidden state cause. Adds the directions in which the
  /// hidden state imitates each parameter, until that stops growing or after `rounds` of them.
  /// `inflation` multiplies the samples' part.
  [[nodiscard]] Eigen::MatrixXd covariance(int rounds, double inflation, const Progress& progress);

  /// What to add to that, because a network with wrong parameters guesses just those gates that
  /// hide them. It is next to nothing if no gates could.
  [[nodiscard]] Eigen::MatrixXd masking_covariance(const Estimate& at,
                                                   std::span<const Vector> residuals,
                                                   double inflation);

  [[nodiscard]] std::vector<std::vector<Vector>> responses() const;

 private:
  struct Window {
    std::vector<Column> directions;  ///< Orthonormal.
    std::vector<Column> parameters;  ///< Less their parts along the directions.
  };

  [[nodiscard]] double dot(const Column& a, const Column& b) const;
  void deflate(const Window& window, Column& column) const;
  void add_direction(Window& window, Column column) const;
  void add_directions(std::size_t window, std::span<const Shooting::Direction> directions);
  [[nodiscard]] Shooting::Direction descent(std::size_t window, const Column& target,
                                            const Vector& gradient) const;
  [[nodiscard]] Eigen::MatrixXd curvature() const;
  [[nodiscard]] Eigen::MatrixXd influence_round(
      double inflation, std::vector<std::vector<Shooting::Direction>>& next);

  Shooting& shooting_;
  double variance_;
  Eigen::VectorXd prior_;
  const Memory& memory_;
  std::vector<Window> windows_;
};

}  // namespace auricle::calibration
