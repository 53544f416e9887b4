#include "workflow/ep_voltage.hpp"

#include <algorithm>
#include <numeric>

#include "core/ep_units.hpp"
#include "io/text.hpp"
#include "pinn/signal/levels.hpp"
#include "pinn/signal/strokes.hpp"

namespace auricle::workflow {
namespace {

/// Further from 0, a cell would be near its threshold when it should be at rest.
constexpr double kFurthestRest = 0.12;
constexpr double kWidestSpreadOfRest = 0.25;

class VoltageConverter {
 public:
  VoltageConverter(const VoltageOptions& options, const cells::CellModel& model,
                   const std::string& source, pinn::Recording& recording, pinn::Units& units,
                   const Progress& progress)
      : options_(options),
        source_(source),
        recording_(recording),
        units_(units),
        progress_(progress),
        scale_(model.voltage),
        levels_{model.milliseconds_per_time_unit, options.polarity == "inverted", options.drift},
        recorded_(pinn::sample_range(recording.values)) {}

  void convert() {
    if (std::isnan(recorded_.first)) throw InputError(source_, "every sample of the tissue is NaN");
    if (options_.drift > 0 && options_.normalise != "site") {
      throw InputError("--drift", "drift is removed site by site", "add --normalise site");
    }
    // openCARP writes mV in the header even for a cell model without units.
    if (io::ending_of(source_) == ".igb" && spans(0, 1)) units_.potential_unit.clear();
    if (!options_.unit.empty()) units_.potential_unit = options_.unit;
    if (options_.normalise == "site") {
      normalise_sites();
    } else if (options_.normalise == "global") {
      normalise_globally();
    } else if (!options_.range.empty()) {
      use_stated_range();
    } else if (!options_.unit.empty() || millivolts_per(units_.potential_unit)) {
      use_unit();
    } else {
      use_range(levels_.inverted ? 1 : 0, levels_.inverted ? 0 : 1);
    }
    check_strokes();
  }

 private:
  template <class Find>
  std::invoke_result_t<Find> without_held_out(const Find& find) {
    if (!options_.hold_out) return find();
    pinn::HeldOut held = options_.hold_out(recording_);
    auto found = find();
    held.restore(recording_);
    return found;
  }

  void rescale(double rest, double peak) {
    units_.rest = rest;
    units_.peak = peak;
    units_.to_model(recording_.values);
    if (rest == 0 && peak == 1) return;
    progress_.note(fmt::format("potential: the model's 0 is {:.4g} and its 1 is {:.4g} {}", rest,
                               peak, units_.potential_unit));
  }

  [[nodiscard]] bool spans(double rest, double peak) const {
    const auto [low, high] = std::minmax(
        {(recorded_.first - rest) / (peak - rest), (recorded_.second - rest) / (peak - rest)});
    return low >= -1 && low <= 0.7 && high >= 0.3 && high <= 2.5 && high - low >= 0.25;
  }

  void use_range(double rest, double peak) {
    if (!spans(rest, peak)) {
      throw InputError(
          source_,
          fmt::format(
              "the potential runs from {:.4g} to {:.4g}, but about {:g} to {:g} is expected",
              recorded_.first, recorded_.second, rest, peak),
          remedy_for_range());
    }
    rescale(rest, peak);
  }

  [[nodiscard]] std::string remedy_for_range() const {
    for (const char* const unit : {"mV", "V", "uV"}) {
      const double lowest = recorded_.first * *millivolts_per(unit);
      const double highest = recorded_.second * *millivolts_per(unit);
      if (lowest < -50 && lowest > -130 && highest > -40 && highest < 150) {
        return fmt::format(
            "if it is in {0}, give --voltage-unit {0}, or else --voltage-range=REST,PEAK", unit);
      }
    }
    return "give --normalise site for fluorescence, or else --normalise global or "
           "--voltage-range=REST,PEAK";
  }

  void use_stated_range() {
    const std::vector<double>& range = options_.range;
    if (range.size() != 2 || !std::isnormal(range[1] - range[0])) {
      throw InputError("--voltage-range",
                       fmt::format("{} is not two different numbers", fmt::join(range, ",")));
    }
    if (levels_.inverted && range[0] < range[1]) {
      throw InputError("--voltage-range", "an inverted signal is higher at rest than at the peak",
                       "give the value at rest first");
    }
    use_range(range[0], range[1]);
  }

  void use_unit() {
    const std::optional<double> size = millivolts_per(units_.potential_unit);
    if (!size) {
      throw InputError("--voltage-unit", fmt::format("the unit '{}' is unknown", options_.unit),
                       "a voltage is in mV, V or uV");
    }
    const double unit = levels_.inverted ? -*size : *size;
    use_range(scale_.rest / unit, (scale_.rest + scale_.span) / unit);
    const double rest = pinn::find_common_levels(recording_, {levels_.milliseconds}).rest;
    if (std::abs(rest) > kFurthestRest) {
      throw InputError(source_,
                       fmt::format("the tissue rests at {:.3g} mV, but the model at {:g} mV",
                                   scale_.rest + scale_.span * rest, scale_.rest),
                       "give --voltage-range=REST,PEAK or --normalise global");
    }
  }

  void normalise_globally() {
    const pinn::CommonLevels found =
        without_held_out([&] { return pinn::find_common_levels(recording_, levels_); });
    if (std::isnan(found.height)) throw no_signal();
    if (found.rest_spread > kWidestSpreadOfRest) {
      throw InputError(source_,
                       fmt::format("the sites' resting levels differ by {:.2g} times the signal",
                                   found.rest_spread),
                       "give --normalise site");
    }
    rescale(found.rest, found.rest + found.height / scale_.height);
  }

  void normalise_sites() {
    std::vector<std::size_t> all(recording_.sites.size());
    std::iota(all.begin(), all.end(), 0);
    pinn::SiteScales& scales = units_.by_site.emplace(
        without_held_out([&] { return pinn::find_levels(recording_, all, levels_); }));
    std::vector<double> heights;
    for (float& height : scales.heights) {
      if (!std::isnan(height)) heights.push_back(height);
      height /= static_cast<float>(scale_.height);
    }
    if (heights.empty()) throw no_signal();
    scales.to_model(recording_);
    progress_.note(
        fmt::format("potential: normalised at {} sites, whose median signal is {:.4g}; {} hold no "
                    "signal and are left out",
                    heights.size(), pinn::quantile_of(heights, 0.5), all.size() - heights.size()));
  }

  [[nodiscard]] InputError no_signal() const {
    return {source_, "no site has action potentials that stand out from its noise",
            "bin or filter the recording, or give --voltage-range=REST,PEAK"};
  }

  void check_strokes() const {
    const pinn::Strokes strokes = pinn::find_strokes(recording_, levels_.milliseconds);
    if (strokes.look_inverted()) {
      const std::string_view cause = "the potential falls like an upstroke, so it looks inverted";
      if (options_.polarity.empty()) {
        throw InputError(source_, cause,
                         "give --polarity inverted if the signal falls on excitation, or else "
                         "--polarity upright");
      }
      progress_.note(fmt::format("Warning: with --polarity {}, {}.", options_.polarity, cause));
    }
    if (options_.drift > 0 && strokes.rises_per_site <= options_.drift) {
      throw InputError("--drift",
                       fmt::format("degree {} needs {} beats, but most sites have {:g}",
                                   options_.drift, options_.drift + 1, strokes.rises_per_site),
                       "give a lower degree, or none");
    }
  }

  const VoltageOptions& options_;
  const std::string& source_;
  pinn::Recording& recording_;
  pinn::Units& units_;
  const Progress& progress_;
  cells::VoltageScale scale_;
  pinn::LevelOptions levels_;
  std::pair<float, float> recorded_;
};

}  // namespace

void convert_voltage(const VoltageOptions& options, const cells::CellModel& model,
                     const std::string& source, pinn::Recording& recording, pinn::Units& units,
                     const Progress& progress) {
  VoltageConverter(options, model, source, recording, units, progress).convert();
}

}  // namespace auricle::workflow
