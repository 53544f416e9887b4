#include <algorithm>

#include "core/threads.hpp"
#include "pinn/gpu/layout.hpp"
#include "pinn/gpu/points.hpp"
#include "pinn/training/device.hpp"

namespace auricle::pinn {
namespace gpu {
namespace {

/// A turn's matrices, and where each lies in the GPU's one array of state.
using Placements = std::vector<std::pair<Matrix*, int>>;

/// A step is three launches. The host waits only to refresh the optimiser's bases.
class GpuDevice final : public Device {
 public:
  GpuDevice(const Problem& problem, const Recipe& recipe, Gpu& gpu)
      : recipe_(recipe),
        gpu_(gpu),
        layout_(recipe.windows.front().network, std::ssize(problem.estimated),
                equation_channels(problem.domain.dimension())),
        points_(problem, recipe, gpu),
        mirror_(3 * size() + 2 * layout_.squares_size) {
    float* const state = state_.reserve(gpu, mirror_.size());
    float* const work = work_.reserve(gpu, 3 * size());
    Unknowns unknowns = layout_.unknowns;
    unknowns.values = state;
    unknowns.rounded = work;
    unknowns.transposed = work + size();
    const Laws laws = upload_laws(problem);
    pass_ = {.unknowns = unknowns, .laws = laws, .scratch = layout_.scratch};
    update_ = {
        .unknowns = unknowns,
        .laws = laws,
        .gradient = gradient_.reserve(gpu, unknowns.gradient_size()),
        .product = work + 2 * size(),
        .mean = state + size(),
        .variance = state + 2 * size(),
        .covariances = state + 3 * size(),
        .bases = recipe.optimiser.rotate ? state + 3 * size() + layout_.squares_size : nullptr};
    for (const Matrix& layer : recipe.windows.front().network.layers) {
      optimisers_.emplace_back(recipe.optimiser, layer);
    }
  }

  PerTerm<double> descend(const Objective& objective, std::span<const Step> steps, Turn& turn,
                          const Report& report) override {
    prepare(objective, turn.network);
    PerTerm<std::vector<float>>& stratum_losses = turn.learner.stratum_losses;
    for (int term = 0; recipe_.draws_afresh() && term < kTermCount; ++term) {
      gather_.points[term] = pass_.points[term];
      gather_.stratum_losses[term] =
          stratum_losses_[term].upload(gpu_, stratum_losses[term]).data();
    }
    upload_state(placements(turn));
    clear_losses();
    for (const Step& step : steps) {
      launch_pass(step.batch);
      update(step, turn);
    }
    download_state(placements(turn));
    for (int term = 0; recipe_.draws_afresh() && term < kTermCount; ++term) {
      stratum_losses_[term].download(gpu_, stratum_losses[term]);
    }
    const PerTerm<double> mean = download_losses(steps.size());
    report(static_cast<int>(steps.size()), mean);
    return mean;
  }

  Loss loss_on(const Objective& objective, const Network& like, const Batch& batch) override {
    prepare(objective, like);
    return [this, batch](std::vector<Matrix> unknowns, std::vector<Matrix>& gradient) {
      Placements placed;
      for (Matrix& m : unknowns) placed.emplace_back(&m, layout_.unknowns.layers[placed.size()].at);
      upload_state(placed);
      clear_losses();
      launch_pass(batch);
      std::vector<float> sums(size());
      gradient_.download(gpu_, sums);
      for (std::size_t l = 0; l < gradient.size(); ++l) {
        std::copy_n(sums.data() + placed[l].second, gradient[l].flat().size(),
                    gradient[l].flat().begin());
      }
      return download_losses(1);
    };
  }

 private:
  [[nodiscard]] int size() const { return layout_.unknowns.size; }

  Laws upload_laws(const Problem& problem) {
    const std::vector<double> parameters = problem.parameters();
    const std::vector<float> values(parameters.begin(), parameters.end());
    const std::vector<int> estimated(problem.estimated.begin(), problem.estimated.end());
    return {problem.cells.equations.index(),
            first_guesses_.upload(gpu_, values).data(),
            parameters_.upload(gpu_, values).data(),
            estimated_.upload(gpu_, estimated).data(),
            recipe_.residual_scales,
            recipe_.sharpness};
  }

  void prepare(const Objective& objective, const Network& network) {
    points_.serve(objective, network, pass_);
    const Encoder& encoder = network.encoder;
    pass_.ends = {static_cast<int>(encoder.inputs.size()), encoder.frequencies.cols(),
                  encoder.wave_features(), input_maps_.upload(gpu_, encoder.inputs).data(),
                  frequencies_.upload(gpu_, encoder.frequencies.flat()).data()};
    std::ranges::copy(network.outputs, pass_.ends.output_maps.begin());

    const std::size_t scratch = layout_.scratch.size;
    const bool spills = scratch * sizeof(float) > gpu_.most_shared_bytes();
    grid_ = {0, layout_.threads, spills ? 0 : scratch * sizeof(float)};
    for (int term = 0; term < kTermCount; ++term) grid_.blocks += pass_.tiles(term);
    grid_.blocks = std::min(grid_.blocks, gpu_.resident_blocks(grid_.threads, grid_.shared_bytes));
    const std::size_t blocks = grid_.blocks;
    pass_.scratch.spill = spills ? spill_.reserve(gpu_, blocks * scratch) : nullptr;
    pass_.block_gradients =
        block_gradients_.reserve(gpu_, blocks * layout_.unknowns.gradient_size());
    gather_ = {pass_.block_gradients, grid_.blocks, size(), gradient_.data()};
    std::ranges::copy(pass_.findings, gather_.findings.begin());
  }

  void launch_pass(const Batch& batch) {
    pass_.random = batch.random;
    std::ranges::copy(batch.weights, pass_.weights.begin());
    gpu_.launch(pass_, grid_);
    gpu_.launch(gather_, {parts_of(gather_.tasks(), Gather::kPerBlock), Gather::kPerBlock});
  }

  void launch_update(const Update& job) {
    gpu_.launch(job, {layout_.unknowns.layer_count + 1, kUpdateThreads});
  }

  void update(const Step& step, Turn& turn) {
    std::vector<Moments>& moments = turn.learner.moments;
    for (Moments& each : moments) ++each.steps;
    Update job = update_;
    job.tracks_covariances = recipe_.optimiser.rotate;
    if (recipe_.optimiser.refreshes_at(moments.front().steps)) {
      job.layer_step = recipe_.optimiser.adam_at(moments.front().steps, 0);
      launch_update(job);
      download_state(placements(turn));
      parallel_for(moments.size(),
                   [&](std::size_t l) { optimisers_[l].refresh_bases(moments[l]); });
      upload_state(placements(turn));
      job.tracks_covariances = false;
    }
    job.layer_step = recipe_.optimiser.adam_at(moments.front().steps, step.rate);
    if (step.parameter_rate > 0) {
      job.estimate_step =
          kEstimateOptimiser.adam_at(++turn.estimates.moments.steps, step.parameter_rate);
    }
    launch_update(job);
  }

  [[nodiscard]] Placements placements(Turn& turn) const {
    Placements placed;
    for (int l = 0; l <= layout_.unknowns.layer_count; ++l) {
      const Layer& layer = layout_.unknowns.layers[l];
      const bool is_estimates = l == layout_.unknowns.layer_count;
      Moments& moments = is_estimates ? turn.estimates.moments : turn.learner.moments[l];
      placed.emplace_back(is_estimates ? &turn.estimates.logs : &turn.network.layers[l], layer.at);
      placed.emplace_back(&moments.mean, size() + layer.at);
      placed.emplace_back(&moments.variance, 2 * size() + layer.at);
      int square = 3 * size() + layer.squares_at;
      for (Moments::Side& side : moments.sides) {
        placed.emplace_back(&side.covariance, square);
        placed.emplace_back(&side.basis, square + layout_.squares_size);
        square += layer.height() * layer.height();
      }
    }
    return placed;
  }

  void upload_state(const Placements& placed) {
    std::ranges::fill(mirror_, 0.0F);  // A NaN of an earlier round must not live on in the padding.
    for (const auto& [matrix, at] : placed) std::ranges::copy(matrix->flat(), mirror_.begin() + at);
    state_.upload(gpu_, mirror_);
    launch_update(update_);
  }

  void download_state(const Placements& placed) {
    state_.download(gpu_, mirror_);
    for (const auto& [matrix, at] : placed) {
      std::copy_n(mirror_.begin() + at, matrix->flat().size(), matrix->flat().begin());
    }
  }

  void clear_losses() {
    const PerTerm<float> zeros{};
    gpu_.upload(zeros.data(), sizeof(zeros), gradient_.data() + size());
  }

  [[nodiscard]] PerTerm<double> download_losses(double steps) {
    PerTerm<float> sums{};
    gpu_.download(gradient_.data() + size(), sizeof(sums), sums.data());
    return {sums[0] / steps, sums[1] / steps, sums[2] / steps, sums[3] / steps};
  }

  const Recipe& recipe_;
  Gpu& gpu_;
  Layout layout_;
  Points points_;
  std::vector<Optimiser> optimisers_;
  std::vector<float> mirror_;  ///< Values, means, variances, covariances and bases.
  Buffer<float> state_;
  Buffer<float> work_;
  Buffer<float> gradient_;
  Buffer<float> block_gradients_;
  Buffer<float> spill_;
  Buffer<float> first_guesses_;
  Buffer<float> parameters_;
  Buffer<int> estimated_;
  Buffer<Affine> input_maps_;
  Buffer<float> frequencies_;
  PerTerm<Buffer<float>> stratum_losses_;
  Pass pass_;
  Grid grid_{};
  Gather gather_{};
  Update update_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Device> gpu_device(const Problem& problem, const Recipe& recipe, Gpu& gpu) {
  return std::make_unique<gpu::GpuDevice>(problem, recipe, gpu);
}

}  // namespace auricle::pinn
