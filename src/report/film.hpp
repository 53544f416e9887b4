#pragma once

#include "report/arrays.hpp"
#include "report/canvas.hpp"
#include "simulation/maps.hpp"
#include "simulation/tips.hpp"

// What the pages of simulations and of reconstructions share.
namespace auricle::report {

/// The potential and any gates, at the same places through time.
class Film {
 public:
  /// `variables` holds the potential, and may go on to the gates. Times are in the model's unit.
  void add(double time, const std::vector<std::vector<float>>& variables);
  [[nodiscard]] bool empty() const { return times_.empty(); }

  /// Has "times" in ms, "potential" and "gates".
  [[nodiscard]] Json json(const cells::CellModel& model) const;

 private:
  std::vector<double> times_;
  std::vector<Movie> variables_;
};

/// The phase and its singularities, frame by frame.
class Rotors {
 public:
  /// A line has none. `level` is the potential at which a beat begins.
  Rotors(const Canvas& canvas, const cells::CellModel& model, double diffusion, double level);

  /// Null on a line.
  [[nodiscard]] simulation::TipFinder* finder() { return finder_ ? &*finder_ : nullptr; }

  /// `earlier` is the potential one delay before, or empty where the run had not begun.
  void add_phase(const std::vector<float>& potential, const std::vector<float>& earlier);
  void add_tips(std::size_t frame, std::span<const simulation::Tip> tips);
  void add_to(Json& data, double milliseconds) const;

 private:
  std::optional<simulation::TipFinder> finder_;
  Movie phase_;
  std::optional<std::vector<float>> tips_;
};

/// The page's data as far as the tissue and its film go.
[[nodiscard]] Json film_data(const Canvas& canvas, const Film& film, const cells::CellModel& model);

/// `maps` are at the canvas's points. `milliseconds` is the model's time unit.
[[nodiscard]] Json maps_json(simulation::Maps maps, double milliseconds);

/// About how fast a front travels, in mm per time unit.
[[nodiscard]] double rough_wave_speed(const cells::CellModel& model, double diffusion);

}  // namespace auricle::report
