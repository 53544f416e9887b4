#pragma once

#include <Eigen/SparseCholesky>
#include <deque>

namespace auricle::pinn {

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// Solves a positive definite system like diffusion's in a time that grows as its size, where
/// factorising a solid's would grow as the square. It is smoothed aggregation (Vanek, Mandel and
/// Brezina 1996). A surface or a small solid is its own coarsest level, and is solved exactly.
class Multigrid {
 public:
  /// `flat` is what the matrix does least to, as a Laplacian does to a constant.
  Multigrid(Sparse matrix, Eigen::VectorXd flat);

  [[nodiscard]] const Sparse& matrix() const { return levels_.front().matrix; }
  /// By conjugate gradients, until the residual is `tolerance` of the load.
  [[nodiscard]] Eigen::VectorXd solve(const Eigen::VectorXd& load, const Eigen::VectorXd& guess,
                                      double tolerance) const;

  [[nodiscard]] const Eigen::SimplicialLDLT<Sparse>& coarsest() const { return coarsest_; }
  [[nodiscard]] Eigen::MatrixXd from_coarsest(Eigen::MatrixXd vectors) const;

 private:
  struct Level {
    Sparse matrix;
    Sparse from_coarser;
    Sparse lower;  ///< The matrix's triangle, with its diagonal.
    Eigen::VectorXd diagonal;
  };
  struct Preconditioner;

  [[nodiscard]] Eigen::VectorXd cycle(const Eigen::VectorXd& load, std::size_t depth) const;

  std::deque<Level> levels_;
  Eigen::SimplicialLDLT<Sparse> coarsest_;
};

}  // namespace auricle::pinn
