#include "pinn/domain/harmonics.hpp"

#include <Spectra/SymEigsSolver.h>

#include <Eigen/Eigenvalues>
#include <Eigen/IterativeLinearSolvers>
#include <stdexcept>

#include "core/threads.hpp"
#include "geometry/shape.hpp"
#include "pinn/domain/multigrid.hpp"
#include "pinn/domain/place.hpp"

namespace auricle::pinn {
namespace {

/// The mesh with its nodes in that order.
geometry::Mesh renumbered(const geometry::Mesh& mesh, std::span<const std::uint32_t> order) {
  geometry::Mesh sorted{.corners = mesh.corners, .elements = mesh.elements};
  std::vector<int> places(order.size());
  for (const std::uint32_t node : order) {
    places[node] = static_cast<int>(sorted.nodes.size());
    sorted.nodes.push_back(mesh.nodes[node]);
  }
  for (int& node : sorted.elements) node = places[node];
  return sorted;
}

/// The finite elements' -div(D grad). It acts on functions times `root_mass`, and so is symmetric.
struct Diffusion {
  Eigen::VectorXd root_mass;
  Eigen::VectorXd inverse_root;  ///< 0 for a node that is in no element.
  Sparse matrix;

  /// A node in no element gets so large a diagonal that it takes no part in the lowest modes.
  [[nodiscard]] Sparse shifted(double shift) const {
    const double large = 2 * (Eigen::VectorXd(matrix.diagonal()).sum() + shift);
    const Eigen::VectorXd diagonal =
        (root_mass.array() > 0).select(shift, Eigen::VectorXd::Constant(root_mass.size(), large));
    return matrix + Sparse(diagonal.asDiagonal());
  }
};

Diffusion assemble(const geometry::Mesh& mesh, const geometry::TensorField& diffusion) {
  const geometry::SparseMatrix rows = geometry::stiffness(mesh, diffusion);
  const std::vector<double> mass = geometry::lumped_mass(mesh);
  const auto size = std::ssize(mass);
  const Eigen::Map<const Sparse> stiffness(size, size, std::ssize(rows.values), rows.starts.data(),
                                           rows.columns.data(), rows.values.data());
  const Eigen::VectorXd root = Eigen::Map<const Eigen::VectorXd>(mass.data(), size).cwiseSqrt();
  const Eigen::VectorXd inverse = (root.array() > 0).select(root.cwiseInverse(), 0);
  return {root, inverse, inverse.asDiagonal() * stiffness * inverse.asDiagonal()};
}

/// Its largest eigenvalues are the factorised matrix's lowest.
struct Inverse {
  using Scalar = double;

  const Eigen::SimplicialLDLT<Sparse>& factors;

  [[nodiscard]] Eigen::Index rows() const { return factors.rows(); }
  void perform_op(const double* in, double* out) const {
    Eigen::Map<Eigen::VectorXd>(out, rows()) =
        factors.solve(Eigen::Map<const Eigen::VectorXd>(in, rows()));
  }
};

/// The lowest modes of the coarsest level, made good on the finest by inverse iteration. Each is
/// over the root of its eigenvalue.
Eigen::MatrixXd lowest_modes(const Multigrid& grid, Eigen::Index count) {
  Inverse inverse{grid.coarsest()};
  Spectra::SymEigsSolver solver(inverse, count, std::min(3 * count, inverse.rows()));
  solver.init();
  if (solver.compute(Spectra::SortRule::LargestAlge, 1000, 1e-6) < count) {
    throw std::runtime_error("the mesh's eigenfunctions did not converge");
  }
  Eigen::MatrixXd modes = grid.from_coarsest(solver.eigenvectors());
  Eigen::VectorXd eigenvalues = solver.eigenvalues().cwiseInverse();
  // A network needs the modes and their Laplacians to be smooth, but not exact.
  for (const double tolerance : {0.1, 0.03, 1e-3}) {
    parallel_for(count, [&](std::size_t k) {
      modes.col(k) = grid.solve(eigenvalues[k] * modes.col(k), modes.col(k), tolerance);
    });
    const Eigen::GeneralizedSelfAdjointEigenSolver<Eigen::MatrixXd> ritz(
        modes.transpose() * (grid.matrix() * modes), modes.transpose() * modes);
    modes *= ritz.eigenvectors();
    eigenvalues = ritz.eigenvalues();
  }
  return modes * eigenvalues.cwiseSqrt().cwiseInverse().asDiagonal();
}

/// One implicit step of diffusion, over about an edge's length, bends a coordinate flat at a wall.
Eigen::MatrixXd bent_axes(const Diffusion& diffusion, const geometry::Mesh& mesh) {
  const double square_edge = std::pow(geometry::typical_edge(mesh), 2);
  const Sparse step = diffusion.shifted(1 / square_edge);
  const Eigen::VectorXd& root = diffusion.root_mass;
  Eigen::MatrixXd axes(root.size(), 3);
  parallel_for(3, [&](std::size_t axis) {
    Eigen::VectorXd x = root;
    for (int node = 0; node < x.size(); ++node) x[node] *= mesh.nodes[node][axis];
    x -= x.dot(root) / root.squaredNorm() * root;
    Eigen::ConjugateGradient<Sparse, Eigen::Lower | Eigen::Upper> solver(step);
    axes.col(axis) = solver.setTolerance(1e-7).solveWithGuess(x / square_edge, x);
  });
  return axes;
}

}  // namespace

Harmonics mesh_harmonics(const geometry::Mesh& mesh, const geometry::TensorField& diffusion,
                         int count) {
  const std::vector<std::uint32_t> order = spatial_order(mesh.nodes);  // For the cache.
  const geometry::Mesh sorted = renumbered(mesh, order);
  const Diffusion assembled = assemble(sorted, diffusion);
  const Eigen::VectorXd& root = assembled.root_mass;
  const int modes = std::min<int>(count - 3, (root.array() > 0).count() - 1);
  const geometry::Box box = geometry::bounds(mesh.nodes);
  const double shift = 4 / dot(box.high - box.low, box.high - box.low);
  Eigen::MatrixXd functions(root.size(), modes + 3);
  functions << root.norm() * lowest_modes({assembled.shifted(shift), root}, modes),
      bent_axes(assembled, sorted);

  const auto at_nodes = [&](const Eigen::MatrixXd& weighted) {
    Matrix values(root.size(), modes + 3);
    for (int i = 0; i < values.rows(); ++i) {
      Eigen::RowVectorXf::Map(values[order[i]], values.cols()) =
          (assembled.inverse_root[i] * weighted.row(i)).cast<float>();
    }
    return values;
  };
  return {at_nodes(functions), at_nodes(-(assembled.matrix * functions))};
}

}  // namespace auricle::pinn
