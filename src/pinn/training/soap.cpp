#include "pinn/training/soap.hpp"

#include <Eigen/QR>
#include <algorithm>
#include <numeric>

#include "core/subnormals.hpp"

namespace auricle::pinn {
namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<RowMajor, 0, Eigen::OuterStride<>> as_eigen(Matrix& m) {
  return {m[0], m.rows(), m.cols(), Eigen::OuterStride<>(m.stride())};
}

Moments::Side first_side(int size) {
  Matrix identity(size, size);
  for (int i = 0; i < size; ++i) identity[i][i] = 1;
  return {Matrix(size, size), identity, identity};
}

/// One step of orthogonal iteration, largest eigenvalue first. Returns the columns' old places.
std::vector<int> iterate_basis(Moments::Side& side) {
  const int size = side.basis.rows();
  Matrix image(size, size);
  multiply(whole(side.covariance), side.basis, image);
  const Eigen::VectorXf eigenvalues =
      as_eigen(image).cwiseProduct(as_eigen(side.basis)).colwise().sum();
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  if (!eigenvalues.allFinite() || eigenvalues.maxCoeff() <= 0) return order;
  std::ranges::stable_sort(order, std::greater{}, [&](int j) { return eigenvalues[j]; });
  const Eigen::MatrixXf sorted = as_eigen(image)(Eigen::all, order) / eigenvalues.maxCoeff();
  const Eigen::MatrixXf orthogonal = sorted.householderQr().householderQ();
  as_eigen(side.basis) = orthogonal;
  transpose(side.basis, side.inverse_basis);
  return order;
}

}  // namespace

Adam OptimiserOptions::adam_at(int step, float rate) const {
  const float unbiased_rate =
      rate * std::sqrt(1 - std::pow(variance_decay, step)) / (1 - std::pow(momentum_decay, step));
  return {momentum_decay, variance_decay, unbiased_rate};
}

Moments first_moments(const Matrix& layer) {
  const Matrix zeros(layer.rows(), layer.cols());
  return {zeros, zeros, {first_side(layer.rows()), first_side(layer.cols())}};
}

Optimiser::Optimiser(const OptimiserOptions& options, const Matrix& layer)
    : options_(options),
      gradient_(layer.rows(), layer.cols()),
      product_(gradient_),
      transposed_(layer.cols(), layer.rows()) {}

void Optimiser::step(float rate, Moments& moments, Matrix& layer) {
  const WithoutSubnormals guard;  // The squares of small gradients.
  ++moments.steps;
  if (options_.rotate) {
    track_covariances(moments);
    if (options_.refreshes_at(moments.steps)) refresh_bases(moments);
    rotate(moments, gradient_);
  }
  const Adam adam = options_.adam_at(moments.steps, rate);
  const std::span<float> move = gradient_.flat();
  const std::span<float> mean = moments.mean.flat();
  const std::span<float> variance = moments.variance.flat();
  for (std::size_t i = 0; i < move.size(); ++i) move[i] = adam.move(move[i], mean[i], variance[i]);
  if (options_.rotate) rotate_back(moments, gradient_);
  std::ranges::transform(layer.flat(), move, layer.flat().begin(), std::minus{});
}

void Optimiser::track_covariances(Moments& moments) {
  auto& [rows, cols] = moments.sides;
  const float keep = options_.variance_decay;
  for (Matrix* covariance : {&rows.covariance, &cols.covariance}) {
    for (float& entry : covariance->flat()) entry *= keep;
  }
  transpose(gradient_, transposed_);
  multiply(whole(gradient_), transposed_, rows.covariance, Into::kAdd);
  multiply(whole(transposed_), gradient_, cols.covariance, Into::kAdd);
}

void Optimiser::refresh_bases(Moments& moments) {
  rotate_back(moments, moments.mean);
  const std::vector<int> rows = iterate_basis(moments.sides[0]);
  const std::vector<int> cols = iterate_basis(moments.sides[1]);
  as_eigen(product_) = as_eigen(moments.variance)(rows, cols);
  std::swap(product_, moments.variance);
  rotate(moments, moments.mean);
}

void Optimiser::rotate(const Moments& moments, Matrix& m) {
  multiply(whole(moments.sides[0].inverse_basis), m, product_);
  multiply(whole(product_), moments.sides[1].basis, m);
}

void Optimiser::rotate_back(const Moments& moments, Matrix& m) {
  multiply(whole(moments.sides[0].basis), m, product_);
  multiply(whole(product_), moments.sides[1].inverse_basis, m);
}

}  // namespace auricle::pinn
