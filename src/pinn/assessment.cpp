#include "pinn/assessment.hpp"

#include <algorithm>
#include <utility>

#include "pinn/training/forcing.hpp"

namespace auricle::pinn {
namespace {

// Fits of the right model to sparse, noisy data stay under two thirds of each.
constexpr double kLargePotentialResidual = 0.16;
constexpr double kLargeGateResidual = 0.3;
constexpr double kLargeSystematicError = 0.02;

/// The root of a mean that skips NaN.
struct RootMean {
  double sum = 0;
  std::size_t count = 0;

  void add(double term) {
    if (std::isnan(term)) return;
    sum += term;
    ++count;
  }
  [[nodiscard]] double value() const {
    return count > 0 ? std::sqrt(std::max(sum, 0.0) / count) : kMissing;
  }
  /// For a mean of products: its root, less two standard errors of what pure `noise` would give.
  [[nodiscard]] double beyond_chance(const RootMean& noise) const {
    return RootMean{sum - 2 * std::sqrt(count) * noise.sum / noise.count, count}.value();
  }
};

struct HeldOutTally {
  RootMean fit;
  RootMean interpolation;

  void add(double fit_error, double interpolation_error) {
    fit.add(fit_error * fit_error);
    interpolation.add(interpolation_error * interpolation_error);
  }
  [[nodiscard]] HeldOutError result() const {
    return {fit.count, fit.value(), interpolation.value()};
  }
};

/// Linear interpolation in time, level beyond a site's training samples. Ask for frames in rising
/// order.
class Interpolation {
 public:
  Interpolation(const Recording& recording, const HeldOut& held_out)
      : recording_(recording), held_out_(held_out), around_(recording.sites.size(), {-1, -1}) {}

  double at(std::ptrdiff_t frame, std::size_t site) {
    const std::vector<double>& times = recording_.times;
    const auto value = [&](std::ptrdiff_t f) {
      const std::size_t index = recording_.index(f, site);
      return held_out_.contains(index) ? kMissing : recording_.values[index];
    };
    std::ptrdiff_t& before = around_[site][0];
    std::ptrdiff_t& after = around_[site][1];
    while (after < frame) {
      before = after++;
      while (after < std::ssize(times) && std::isnan(value(after))) ++after;
    }
    if (after == std::ssize(times)) return before < 0 ? kMissing : value(before);
    if (before < 0) return value(after);
    return std::lerp(value(before), value(after),
                     (times[frame] - times[before]) / (times[after] - times[before]));
  }

 private:
  const Recording& recording_;
  const HeldOut& held_out_;
  std::vector<std::array<std::ptrdiff_t, 2>> around_;
};

/// The fitted potential at the recording's sites. Ask for the frames in order.
class FittedFrames {
 public:
  FittedFrames(const Problem& problem, const Field& field) : problem_(problem), field_(field) {}

  std::span<const float> at(std::size_t frame) {
    const std::size_t sites = problem_.places.size();
    const std::size_t batch = frames_in_batch(sites);
    if (frame % batch == 0) {
      const std::span later = std::span(problem_.recording.times).subspan(frame);
      values_ = predict(field_, problem_.places, later.first(std::min(batch, later.size())), 1);
    }
    return std::span(values_.front()).subspan(frame % batch * sites, sites);
  }

 private:
  const Problem& problem_;
  const Field& field_;
  std::vector<std::vector<float>> values_;
};

Assessment compare_with_data(const Problem& problem, const Field& field, const HeldOut& held_out,
                             const Progress& progress) {
  const Recording& recording = problem.recording;
  const std::vector<std::uint32_t> sites = spatial_order(recording.sites);
  Interpolation interpolation(recording, held_out);
  FittedFrames fitted_frames(problem, field);
  Assessment assessment;
  HeldOutTally in_all;
  RootMean training;
  RootMean shared_in_space;
  RootMean shared_in_time;
  std::vector<float> last_misfit(sites.size(), kMissing);
  for (std::size_t frame = 0; frame < recording.times.size(); ++frame) {
    const std::span fitted = fitted_frames.at(frame);
    HeldOutTally in_frame;
    float neighbours_misfit = kMissing;
    for (const std::uint32_t site : sites) {
      const float value = recording.values[recording.index(frame, site)];
      if (std::isnan(value)) continue;
      const float misfit = fitted[site] - value;
      if (held_out.contains(recording.index(frame, site))) {
        const double interpolation_error = interpolation.at(frame, site) - value;
        in_frame.add(misfit, interpolation_error);
        in_all.add(misfit, interpolation_error);
      } else {
        training.add(misfit * misfit);
        shared_in_space.add(misfit * std::exchange(neighbours_misfit, misfit));
        shared_in_time.add(misfit * std::exchange(last_misfit[site], misfit));
      }
    }
    assessment.held_out_by_frame.push_back(in_frame.result());
    progress.advance(static_cast<double>(frame + 1) / recording.times.size(), "checking the fit");
  }
  assessment.training_error = training.value();
  assessment.systematic_error =
      std::fmax(shared_in_space.beyond_chance(training), shared_in_time.beyond_chance(training));
  assessment.held_out = in_all.result();
  return assessment;
}

std::vector<ResidualSize> residual_sizes(const Problem& problem, const Field& field,
                                         const Physics& physics) {
  constexpr int kTimes = 2048;
  const std::size_t variables = problem.cells.variables.size();
  const Stimulation stimulation(problem);
  Tile tile(field.windows.front().network);
  Workspace work(field.windows.front().network);
  tile.channels = equation_channels(field.domain.dimension());
  tile.points = Tile::capacity(tile.channels);
  Random random(1);
  std::vector<RootMean> squares(variables);
  std::vector<double> residual_sum(variables);
  std::vector<double> rate_sum(variables);
  for (int i = 0; i < kTimes; ++i) {
    const double time = std::lerp(field.time().begin, field.time().end, (i + 0.5) / kTimes);
    for (int p = 0; p < tile.points; ++p) {
      const Place place = field.domain.draw(random.index(kPatches), random);
      field.domain.write(place, start_point(tile, p, time));
      tile.forcing[p] = stimulation.at(place.position, time);
    }
    forward(field.network_at(time), tile, work);
    score(physics, tile, work);
    for (int p = 0; p < tile.points; ++p) {
      for (std::size_t v = 0; v < variables; ++v) {
        squares[v].add(work.residuals[p][v] * work.residuals[p][v]);
        residual_sum[v] += std::abs(work.residuals[p][v]);
        rate_sum[v] += std::abs(work.outputs[p * tile.channels + kTimeChannel][v]);
      }
    }
  }
  std::vector<ResidualSize> sizes(variables);
  for (std::size_t v = 0; v < variables; ++v) {
    // A gate that hardly moves is judged against a twentieth of the potential's rate.
    sizes[v] = {squares[v].value(), residual_sum[v] / std::max(rate_sum[v], rate_sum[0] / 20)};
  }
  return sizes;
}

std::vector<std::string> warnings_from(const Assessment& found) {
  std::vector<std::string> warnings;
  if (found.held_out.samples == 0) {
    warnings.emplace_back("there are too few samples to hold any back, so the fit is untested");
  } else if (found.held_out.fit >= found.held_out.interpolation) {
    warnings.push_back(fmt::format(
        "the fit is no better than plain interpolation: {:.3g} against {:.3g} on held-out samples",
        found.held_out.fit, found.held_out.interpolation));
  }
  return warnings;
}

std::vector<std::string> misfits_from(const Assessment& found, const cells::CellModel& cells) {
  std::vector<std::string> misfits;
  if (found.systematic_error > kLargeSystematicError)
    misfits.push_back(fmt::format("a misfit of {:.2g} is not noise", found.systematic_error));
  for (std::size_t v = 0; v < found.residuals.size(); ++v) {
    const double relative = found.residuals[v].relative;
    if (relative <= (v == 0 ? kLargePotentialResidual : kLargeGateResidual)) continue;
    misfits.push_back(fmt::format("the equation for {} is off by {:.0f}%", cells.variables[v].name,
                                  100 * relative));
    break;
  }
  return misfits;
}

}  // namespace

Assessment assess(const Problem& problem, const Field& field, const Physics& physics,
                  const HeldOut& held_out, const Progress& progress) {
  Assessment assessment = compare_with_data(problem, field, held_out, progress);
  assessment.residuals = residual_sizes(problem, field, physics);
  assessment.warnings = warnings_from(assessment);
  assessment.misfits = misfits_from(assessment, problem.cells);
  return assessment;
}

}  // namespace auricle::pinn
