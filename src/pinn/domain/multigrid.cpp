#include "pinn/domain/multigrid.hpp"

#include <Eigen/IterativeLinearSolvers>

#include "core/error.hpp"

namespace auricle::pinn {
namespace {

/// A coarser level could not tell the lowest modes apart.
constexpr Eigen::Index kFewestRows = 200;
/// Even elements need about 10, and tetrahedra between random points about 100.
constexpr int kMostIterations = 3000;

/// A surface has 7 entries in a row, and its factors stay small however many rows there are.
bool is_quick_to_factorise(const Sparse& matrix) {
  return matrix.nonZeros() < std::max<Eigen::Index>(100'000, 8 * matrix.rows());
}

/// Groups each node with its neighbours. A node that has none gets no group, but -1.
Eigen::VectorXi groups_of(const Sparse& matrix) {
  const auto neighbours = [&](int node) {
    const int* const starts = matrix.outerIndexPtr() + node;
    return Eigen::Map<const Eigen::VectorXi>(matrix.innerIndexPtr() + *starts, starts[1] - *starts);
  };
  Eigen::VectorXi cores = Eigen::VectorXi::Constant(matrix.rows(), -1);
  for (int node = 0, count = 0; node < matrix.rows(); ++node) {
    if (neighbours(node).size() > 1 && cores(neighbours(node)).maxCoeff() < 0) {
      cores(neighbours(node)).setConstant(count++);
    }
  }
  Eigen::VectorXi groups = cores;
  for (int node = 0; node < matrix.rows(); ++node) {
    double strongest = HUGE_VAL;
    for (Sparse::InnerIterator link(matrix, node); link && cores[node] < 0; ++link) {
      if (cores[link.col()] < 0 || link.value() >= strongest) continue;
      strongest = link.value();
      groups[node] = cores[link.col()];
    }
  }
  return groups;
}

/// Each column is `flat` on one group, and has a length of 1.
Sparse pieces_of(const Eigen::VectorXd& flat, const Eigen::VectorXi& groups) {
  Eigen::VectorXd squares = Eigen::VectorXd::Zero(groups.maxCoeff() + 1);
  Sparse pieces(flat.size(), squares.size());
  pieces.reserve(Eigen::VectorXi::Ones(flat.size()));
  for (int node = 0; node < flat.size(); ++node) {
    if (groups[node] < 0) continue;
    pieces.insert(node, groups[node]) = flat[node];
    squares[groups[node]] += flat[node] * flat[node];
  }
  return pieces * squares.cwiseSqrt().cwiseInverse().asDiagonal();
}

}  // namespace

/// One cycle, as Eigen's conjugate gradients ask for it.
struct Multigrid::Preconditioner {
  const Multigrid* grid = nullptr;

  static void compute(const auto& /*matrix*/) {}
  static Eigen::ComputationInfo info() { return Eigen::Success; }
  [[nodiscard]] Eigen::VectorXd solve(const Eigen::VectorXd& load) const {
    return grid->cycle(load, 0);
  }
};

Multigrid::Multigrid(Sparse matrix, Eigen::VectorXd flat) {
  levels_.emplace_back().matrix.swap(matrix);
  while (!is_quick_to_factorise(levels_.back().matrix)) {
    Level& fine = levels_.back();
    const Sparse pieces = pieces_of(flat, groups_of(fine.matrix));
    if (pieces.cols() < kFewestRows) break;
    flat = pieces.transpose() * flat;
    fine.lower = fine.matrix.triangularView<Eigen::Lower>();
    fine.diagonal = fine.matrix.diagonal();
    // A damped step of Jacobi's method rounds the pieces off.
    const Eigen::VectorXd step = 2.0 / 3 * fine.diagonal.cwiseInverse();
    fine.from_coarser = pieces - step.asDiagonal() * Sparse(fine.matrix * pieces);
    levels_.emplace_back().matrix =
        Sparse(fine.from_coarser.transpose()) * Sparse(fine.matrix * fine.from_coarser);
  }
  coarsest_.compute(levels_.back().matrix);
}

/// A Gauss-Seidel sweep, the coarser level's correction, and a sweep the other way.
Eigen::VectorXd Multigrid::cycle(const Eigen::VectorXd& load, std::size_t depth) const {
  if (depth + 1 == levels_.size()) return coarsest_.solve(load);
  const auto& [matrix, from_coarser, lower, diagonal] = levels_[depth];
  Eigen::VectorXd x = lower.triangularView<Eigen::Lower>().solve(load);
  const Eigen::VectorXd residual = diagonal.cwiseProduct(x) - lower.transpose() * x;
  x += from_coarser * cycle(from_coarser.transpose() * residual, depth + 1);
  x = load + diagonal.cwiseProduct(x) - lower * x;
  return lower.transpose().triangularView<Eigen::Upper>().solve(x);
}

Eigen::VectorXd Multigrid::solve(const Eigen::VectorXd& load, const Eigen::VectorXd& guess,
                                 double tolerance) const {
  Eigen::ConjugateGradient<Sparse, Eigen::Lower | Eigen::Upper, Preconditioner> solver(matrix());
  solver.preconditioner().grid = this;
  solver.setTolerance(tolerance).setMaxIterations(kMostIterations);
  Eigen::VectorXd x = solver.solveWithGuess(load, guess);
  if (solver.info() != Eigen::Success) {
    throw InputError("the mesh", "diffusion on it cannot be solved", "mend its flattest elements");
  }
  return x;
}

Eigen::MatrixXd Multigrid::from_coarsest(Eigen::MatrixXd vectors) const {
  for (auto level = levels_.rbegin() + 1; level != levels_.rend(); ++level) {
    vectors = level->from_coarser * vectors;
  }
  return vectors;
}

}  // namespace auricle::pinn
