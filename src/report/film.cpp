#include "report/film.hpp"

#include <nlohmann/json.hpp>

#include "simulation/front.hpp"

namespace auricle::report {
namespace {

/// More than this in a frame is noise, or too many to see.
constexpr std::size_t kMostTipsInFrame = 100;

}  // namespace

void Film::add(double time, const std::vector<std::vector<float>>& variables) {
  times_.push_back(time);
  variables_.resize(variables.size());
  for (std::size_t v = 0; v < variables.size(); ++v) variables_[v].add(variables[v]);
}

Json Film::json(const cells::CellModel& model) const {
  Json film{{"times", Json::array()}, {"gates", Json::object()}};
  for (const double time : times_) film["times"].push_back(time * model.milliseconds_per_time_unit);
  for (std::size_t v = 0; v < variables_.size(); ++v) {
    (v == 0 ? film["potential"] : film["gates"][model.variables[v].name]) = variables_[v].json();
  }
  return film;
}

Rotors::Rotors(const Canvas& canvas, const cells::CellModel& model, double diffusion,
               double level) {
  if (auto surface = simulation::surface_of(canvas.shape, {.base = {1, 1}})) {
    finder_.emplace(*std::move(surface), level, rough_wave_speed(model, diffusion),
                    1 / simulation::cell_rates(model).growth);
  }
}

void Rotors::add_phase(const std::vector<float>& potential, const std::vector<float>& earlier) {
  phase_.add(earlier.empty() ? std::vector<float>(potential.size(), NAN)
                             : finder_->phases(potential, earlier));
}

void Rotors::add_tips(std::size_t frame, std::span<const simulation::Tip> tips) {
  if (!tips_) tips_.emplace();
  for (const auto& [at, chirality] : tips.first(std::min(tips.size(), kMostTipsInFrame))) {
    const std::array<double, 5> row{static_cast<double>(frame), at[0], at[1], at[2],
                                    1.0 * chirality};
    tips_->insert(tips_->end(), row.begin(), row.end());
  }
}

void Rotors::add_to(Json& data, double milliseconds) const {
  if (tips_) data["tips"] = float_array(*tips_, 5);
  if (phase_.empty()) return;
  data["movies"]["phase"] = phase_.json();
  data["phase_delay"] = finder_->delay() * milliseconds;
}

Json film_data(const Canvas& canvas, const Film& film, const cells::CellModel& model) {
  Json data = Json::object();
  data.get_ref<Json::object_t&>().reserve(16);  // An object that grows copies its members.
  Json drawn = film.json(model);
  data["times"] = std::move(drawn["times"]);
  data["gates"] = std::move(drawn["gates"]);
  data["movies"]["potential"] = std::move(drawn["potential"]);
  data["tissue"] = tissue_json(canvas);
  return data;
}

Json maps_json(simulation::Maps maps, double milliseconds) {
  const auto scaled = [](std::vector<float>& values, double factor) {
    for (float& value : values) value *= static_cast<float>(factor);
    return float_array(values);
  };
  return {{"activation", scaled(maps.activation_time, milliseconds)},
          {"duration", scaled(maps.duration, milliseconds)},
          {"velocity", scaled(maps.velocity, 1 / milliseconds)}};
}

double rough_wave_speed(const cells::CellModel& model, double diffusion) {
  return std::sqrt(diffusion * simulation::cell_rates(model).growth);
}

}  // namespace auricle::report
