#include "report/reconstruction_pictures.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "geometry/nearest.hpp"
#include "report/film.hpp"
#include "report/reconstruction_traces.hpp"
#include "report/sites.hpp"
#include "report/thinning.hpp"
#include "simulation/front.hpp"

namespace auricle::report {
namespace {

using geometry::Point;
using Values = std::vector<float>;

constexpr int kMostBeatTimes = 200;
/// With fewer, the speed of a front seems to ripple.
constexpr double kTimesPerUpstroke = 4;
constexpr double kLongestBeatMilliseconds = 500;

class Painter {
 public:
  explicit Painter(const Reconstruction& found)
      : found_(found),
        recording_(found.recording),
        model_(found.problem.cells),
        canvas_(canvas_of(found.problem)),
        sites_(shown_sites(recording_, canvas_)),
        rotors_(canvas_, model_, found.problem.diffusion, levels_.activation_level) {
    const std::size_t values =
        canvas_.points.size() * (model_.variables.size() + 1) + 2 * sites_.columns.size();
    const std::size_t stride =
        movie_stride(canvas_, recording_.times.size(), values, found.train_every);
    for (std::size_t frame = 0; frame < recording_.times.size(); frame += stride)
      frames_.push_back(frame);
  }

  [[nodiscard]] Json data() && {
    Json data = movies();
    add_maps_and_rotors(data);
    data["traces"] = reconstruction_traces(found_, canvas_, sites_.sampled);
    data["source"] = {{"sites", recording_.sites.size()}, {"frames", recording_.times.size()}};
    data["milliseconds_per_time_unit"] = model_.milliseconds_per_time_unit;
    data["model"] = model_.name;
    if (found_.calibrated != nullptr && !found_.calibrated->diffusion.map.empty()) {
      data["maps"]["diffusion"] = float_array(diffusion_map(*found_.calibrated));
    }
    return data;
  }

 private:
  /// Drops what follows the canvas's points, and blanks those that are not tissue.
  [[nodiscard]] Values on_tissue(Values values) const {
    values.resize(canvas_.points.size());
    for (std::size_t point = 0; point < values.size(); ++point) {
      if (!canvas_.is_tissue(point)) values[point] = NAN;
    }
    return values;
  }

  [[nodiscard]] float sample(std::size_t frame, int site) const {
    return site < 0 ? NAN : recording_.values[recording_.index(frame, site)];
  }

  /// Whether the fit saw none of the frame's samples.
  [[nodiscard]] bool is_held_out(std::size_t frame) const {
    bool any = false;
    for (int site = 0; site < std::ssize(recording_.sites); ++site) {
      if (std::isnan(sample(frame, site))) continue;
      if (!found_.is_held_out(recording_.index(frame, site))) return false;
      any = true;
    }
    return any;
  }

  /// The error is taken at the sites themselves, wherever they are drawn.
  [[nodiscard]] Json movies() {
    std::vector<Point> points = canvas_.points;
    std::vector<std::size_t> point_of(sites_.columns.size());
    for (std::size_t c = 0; c < point_of.size(); ++c) {
      if (sites_.columns[c] < 0) continue;
      const Point& site = recording_.sites[sites_.columns[c]];
      const bool is_shared = sites_.painted && norm(site - points[c]) < 1e-5;
      point_of[c] = is_shared ? c : points.size();
      if (!is_shared) points.push_back(site);
    }
    const std::vector<double> times = picked(recording_.times, frames_);
    const Predicted predicted(found_, points, times, model_.variables.size());
    Film film;
    Movie recorded;
    Movie error;
    Json held_out = Json::array();
    for (std::size_t f = 0; f < frames_.size(); ++f) {
      std::vector<Values> variables = predicted.at(f);
      Values row(point_of.size());
      for (std::size_t c = 0; c < row.size(); ++c) row[c] = sample(frames_[f], sites_.columns[c]);
      recorded.add(row);
      for (std::size_t c = 0; c < row.size(); ++c) row[c] = variables[0][point_of[c]] - row[c];
      error.add(row);
      for (Values& variable : variables) variable = on_tissue(std::move(variable));
      film.add(times[f], variables);
      potentials_.push_back(std::move(variables[0]));
      held_out.push_back(is_held_out(frames_[f]));
    }
    Json data = film_data(canvas_, film, model_);
    data["movies"]["recorded"] = recorded.json();
    data["movies"]["error"] = error.json();
    data["held_out"] = held_out;
    if (!sites_.painted)
      data["sites"] = point_array(marks_for(picked(recording_.sites, sites_.columns), canvas_));
    return data;
  }

  /// From just before the first excited sample, for as long as a beat needs to cross the tissue.
  [[nodiscard]] std::vector<double> beat_times() const {
    const auto excited = std::ranges::find_if(
        recording_.values, [&](float v) { return v > levels_.activation_level; });
    const std::size_t frame = (excited - recording_.values.begin()) / recording_.sites.size();
    const double start =
        recording_.times[frame > 0 && frame < recording_.times.size() ? frame - 1 : 0];
    const geometry::Box box = geometry::bounds(canvas_.points);
    const double crossing =
        2 * norm(box.high - box.low) / rough_wave_speed(model_, found_.problem.diffusion);
    const double end =
        std::min(recording_.times.back(),
                 start + crossing + kLongestBeatMilliseconds / model_.milliseconds_per_time_unit);
    const double upstrokes = (end - start) * simulation::cell_rates(model_).growth;
    std::vector<double> times(static_cast<std::size_t>(
        std::clamp<double>(kTimesPerUpstroke * upstrokes, 2, kMostBeatTimes)));
    for (std::size_t i = 0; i < times.size(); ++i) {
      times[i] =
          std::lerp(start, end, static_cast<double>(i) / static_cast<double>(times.size() - 1));
    }
    return times;
  }

  /// One prediction serves both: the times of the first beat, and one delay before each frame.
  void add_maps_and_rotors(Json& data) {
    const std::vector<double> beat = beat_times();
    const simulation::TipFinder* const finder = rotors_.finder();
    std::vector<double> delayed;
    for (std::size_t f = 0; finder != nullptr && f < frames_.size(); ++f) {
      delayed.push_back(recording_.times[frames_[f]] - finder->delay());
    }
    std::vector<double> times;
    std::ranges::set_union(beat, delayed, std::back_inserter(times));
    std::erase_if(times, [&](double time) { return time < recording_.times.front(); });
    const Predicted predicted(found_, canvas_.points, times, 1);
    const auto potential_at = [&](double time) {
      if (time < recording_.times.front()) return Values();
      return on_tissue(predicted.at(std::ranges::lower_bound(times, time) - times.begin())[0]);
    };

    simulation::BeatTimer timer(levels_, canvas_.points.size());
    for (const double time : beat) timer.observe(time, potential_at(time));
    const double milliseconds = model_.milliseconds_per_time_unit;
    data["maps"] = maps_json(timer.maps(canvas_.shape), milliseconds);
    data["beats"] = {{"start", beat.front() * milliseconds},
                     {"step", (beat[1] - beat[0]) * milliseconds},
                     {"activation_level", levels_.activation_level},
                     {"recovery_level", levels_.recovery_level}};
    for (std::size_t f = 0; f < delayed.size(); ++f) {
      const Values earlier = potential_at(delayed[f]);
      rotors_.add_phase(potentials_[f], earlier);
      if (!earlier.empty()) rotors_.add_tips(f, finder->tips(potentials_[f], earlier));
    }
    rotors_.add_to(data, milliseconds);
  }

  [[nodiscard]] Values diffusion_map(const simulation::Case& setup) const {
    const geometry::NearestPoints sites(simulation::sites_of(setup.domain));
    Values map(canvas_.points.size());
    for (std::size_t point = 0; point < map.size(); ++point) {
      map[point] = static_cast<float>(setup.diffusion.base.along *
                                      setup.diffusion.map[sites.nearest(canvas_.points[point])]);
    }
    return on_tissue(std::move(map));
  }

  const Reconstruction& found_;
  const pinn::Recording& recording_;
  const cells::CellModel& model_;
  simulation::OutputOptions levels_;  ///< The simulator's usual ones.
  Canvas canvas_;
  ShownSites sites_;
  Rotors rotors_;
  std::vector<int> frames_;
  std::vector<Values> potentials_;  ///< At those frames.
};

}  // namespace

Json reconstruction_pictures(const Reconstruction& found) { return Painter(found).data(); }

}  // namespace auricle::report
