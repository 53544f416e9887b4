#include "report/simulation_pictures.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/film.hpp"
#include "report/thinning.hpp"

namespace auricle::report {
namespace {

/// Every front that ends on scar would look like a rotor.
bool has_scar(const simulation::Diffusion& diffusion) {
  return std::ranges::any_of(diffusion.regions,
                             [](const auto& region) { return region.diffusivity.across == 0; });
}

}  // namespace

class SimulationPictures::Recorder {
 public:
  explicit Recorder(const simulation::Case& setup)
      : setup_(setup),
        variables_(setup.output.gates ? setup.model.variables.size() : 1),
        canvas_(canvas_of(setup.domain)),
        rotors_(canvas_, setup.model, setup.diffusion.slowest(), setup.output.activation_level),
        movie_stride_(
            movie_stride(canvas_, frame_count(setup), canvas_.points.size() * (variables_ + 1))),
        trace_stride_(trace_stride(frame_count(setup))) {
    std::vector<int> tissue;
    for (int point = 0; point < std::ssize(canvas_.points); ++point) {
      if (canvas_.is_tissue(point)) tissue.push_back(point);
    }
    const std::size_t times = frame_count(setup) / trace_stride_ + 1;
    probes_ = spread_among(canvas_.points, std::move(tissue), most_traces(times * variables_));
    to_probes_ = geometry::build_rows(probes_.size(), [&](std::size_t i, geometry::SparseRow& row) {
      const auto& [starts, columns, weights] = canvas_.from_sites;
      for (int k = starts[probes_[i]]; k < starts[probes_[i] + 1]; ++k)
        row.add(columns[k], weights[k]);
    });
    // Frames that lie far apart say nothing of the phase.
    simulation::TipFinder* const finder = rotors_.finder();
    if (setup.output.maps && finder != nullptr && setup.output.interval <= 1.5 * finder->delay()) {
      finder_ = finder;
    }
  }

  void add(const simulation::Frame& frame) {
    const std::size_t index = frames_++;
    const std::size_t to_next = (movie_stride_ - index % movie_stride_) % movie_stride_;
    const bool for_phase =
        finder_ != nullptr &&
        (static_cast<double>(to_next) - 1) * setup_.output.interval <= 1.25 * finder_->delay();
    if (index % trace_stride_ == 0) traces_.add(frame.time, sampled(to_probes_, frame));
    if (to_next == 0) {
      const std::vector<std::vector<float>> values = sampled(canvas_.from_sites, frame);
      if (for_phase) finder_->observe(frame.time, values[0]);
      film_.add(frame.time, values);
      add_rotors(frame, index / movie_stride_, values[0]);
    } else if (for_phase) {
      finder_->observe(frame.time, on_canvas(frame.variables[0]));
    }
  }

  [[nodiscard]] Json data(const std::optional<simulation::Maps>& maps) const {
    const double milliseconds = setup_.model.milliseconds_per_time_unit;
    Json data = film_data(canvas_, film_, setup_.model);
    rotors_.add_to(data, milliseconds);
    data["traces"] = traces_.json(setup_.model);
    data["traces"]["positions"] = point_array(picked(canvas_.points, probes_));
    if (maps) {
      data["maps"] = maps_json(
          {on_canvas(maps->activation_time), on_canvas(maps->duration), on_canvas(maps->velocity)},
          milliseconds);
      data["beats"] = {{"start", std::max(setup_.output.maps_start, setup_.start) * milliseconds},
                       {"activation_level", setup_.output.activation_level},
                       {"recovery_level", setup_.output.recovery_level}};
    }
    data["source"] = {{"sites", simulation::site_count(setup_.domain)}, {"frames", frames_}};
    return data;
  }

 private:
  [[nodiscard]] std::vector<float> on_canvas(std::span<const float> at_sites) const {
    return geometry::interpolate(canvas_.from_sites, at_sites);
  }

  [[nodiscard]] std::vector<std::vector<float>> sampled(const geometry::SparseMatrix& weights,
                                                        const simulation::Frame& frame) const {
    std::vector<std::vector<float>> values(variables_);
    for (std::size_t v = 0; v < variables_; ++v)
      values[v] = interpolate(weights, frame.variables[v]);
    return values;
  }

  /// The solver's own tips are the better, but it finds none on the outside of a volume.
  void add_rotors(const simulation::Frame& frame, std::size_t shown,
                  const std::vector<float>& potential) {
    if (frame.tips) rotors_.add_tips(shown, *frame.tips);
    if (finder_ == nullptr) return;
    const bool has_begun = frame.time >= setup_.output.start + finder_->delay();
    rotors_.add_phase(potential, has_begun ? finder_->earlier() : std::vector<float>());
    if (has_begun && !frame.tips && !has_scar(setup_.diffusion)) {
      rotors_.add_tips(shown, finder_->tips(potential));
    }
  }

  const simulation::Case& setup_;
  std::size_t variables_;
  Canvas canvas_;
  Rotors rotors_;
  std::size_t movie_stride_;
  std::size_t trace_stride_;
  std::vector<int> probes_;
  geometry::SparseMatrix to_probes_;
  simulation::TipFinder* finder_ = nullptr;
  Film film_;
  Film traces_;
  std::size_t frames_ = 0;
};

SimulationPictures::SimulationPictures(const simulation::Case& setup) : setup_(setup) {}
SimulationPictures::~SimulationPictures() = default;

void SimulationPictures::add(const simulation::Frame& frame) noexcept {
  if (failure_) return;
  try {
    if (!recorder_) recorder_ = std::make_unique<Recorder>(setup_);
    recorder_->add(frame);
  } catch (...) {
    failure_ = std::current_exception();
  }
}

Json SimulationPictures::data(const simulation::Simulation& result) const {
  if (failure_) std::rethrow_exception(failure_);
  return recorder_ ? recorder_->data(result.maps) : Json::object();
}

}  // namespace auricle::report
