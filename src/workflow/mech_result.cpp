#include "workflow/mech_result.hpp"

#include "io/law/law_file.hpp"
#include "workflow/mech_summary.hpp"

namespace auricle::workflow {
namespace {

using io::Json;

Json names_json(mechanics::TermSet terms) {
  Json names = Json::array();
  for (const auto id : mechanics::members(terms)) names.push_back(mechanics::term_name(id));
  return names;
}

Json interval_json(const mechanics::Interval& interval) { return {interval.low, interval.high}; }

Json score_json(const mechanics::Score& score) {
  return {{"error", score.error}, {"mse", score.mse}, {"mean_r2", score.mean_r2}, {"r2", score.r2}};
}

Json assessment_json(const mechanics::Assessment& assessment) {
  const auto& [label, model, score, instability] = assessment;
  Json json{{"size", mechanics::size_of(model.terms)}, {"terms", names_json(model.terms)}};
  if (!label.empty()) json["label"] = label;
  for (const mechanics::Law& law : model.laws) json["parameters"].push_back(io::terms_json(law));
  json.update(score_json(score));
  json["stable"] = !instability;
  if (instability) json["unstable"] = *instability;
  return json;
}

Json assessments_json(const std::vector<mechanics::Assessment>& assessments) {
  Json list = Json::array();
  for (const auto& assessment : assessments) list.push_back(assessment_json(assessment));
  return list;
}

/// All that a plot of the curve needs.
Json curve_json(const mechanics::Curve& curve, const mechanics::Law& law,
                const mechanics::Band& band) {
  const mechanics::Mode& mode = *curve.loadings[0].mode;
  Json json{{"test", curve.test},
            {"mode", mode.name},
            {"stress", mechanics::kStressNames[curve.component]},
            {"steps", band.steps}};
  for (const std::size_t step : band.steps) {
    const mechanics::Loading& loading = curve.loadings[step];
    for (int i = 0; i < mechanics::kComponentCount; ++i) {
      if (mode.drives(i)) json[mechanics::kAmountNames[i]].push_back(loading.amount[i]);
    }
    const mechanics::Probe strain = probe(law, loading, curve.component);
    json["measured"].push_back(curve.stresses[step]);
    json["fitted"].push_back(energy(law, strain).slope);
    for (const mechanics::Term& term : law.terms) {
      json["contributions"][mechanics::term_name(term.id)].push_back(
          energy(mechanics::Law{{term}, law.fibres}, strain).slope);
    }
  }
  for (const auto [low, high] : band.stresses) {
    json["lower"].push_back(low);
    json["upper"].push_back(high);
  }
  return json;
}

Json curves_json(const mechanics::Discovery& discovery) {
  Json curves = Json::array();
  for (std::size_t s = 0; s < discovery.specimens.size(); ++s) {
    for (const mechanics::Curve& curve : discovery.specimens[s].curves) {
      const std::size_t index = curves.size();
      curves.push_back(
          {{"sample", discovery.specimens[s].name}, {"r2", discovery.chosen.score.r2[index]}});
      curves.back().update(
          curve_json(curve, discovery.chosen.model.laws[s], discovery.resampling.bands[index]));
    }
  }
  return curves;
}

Json uncertainty_json(const mechanics::Discovery& discovery) {
  Json json = Json::object();
  const auto& parameters = discovery.resampling.parameters;
  for (const auto id : mechanics::members(parameters.empty() ? 0 : discovery.searched)) {
    json["term_frequency"][mechanics::term_name(id)] = discovery.resampling.frequency[id];
  }
  for (std::size_t s = 0; s < parameters.size(); ++s) {
    Json& intervals = json["parameter_intervals"][s];
    for (std::size_t t = 0; t < parameters[s].size(); ++t) {
      const mechanics::TermId id = discovery.chosen.model.laws[s].terms[t].id;
      Json& term = intervals[mechanics::term_name(id)];
      term["amplitude"] = interval_json(parameters[s][t].amplitude);
      if (mechanics::is_exponential(id))
        term["exponent"] = interval_json(parameters[s][t].exponent);
    }
  }
  for (const auto& [tests, score] : discovery.held_out) {
    json["held_out"].push_back({{"tests", tests}});
    json["held_out"].back().update(score_json(score));
  }
  if (discovery.next_test) {
    const auto& [step, lowest, highest] = *discovery.next_test;
    Json& next = json["next_test"] = {{"mode", step.loading.mode->name}};
    for (int i = 0; i < mechanics::kComponentCount; ++i) {
      if (step.loading.mode->drives(i)) next[mechanics::kAmountNames[i]] = step.loading.amount[i];
    }
    next["stress"] = mechanics::kStressNames[step.component];
    next["spread"] = {lowest, highest};
  }
  return json;
}

Json spread_json(const mechanics::Model& model) {
  Json json = Json::object();
  if (model.laws.size() == 1) return json;
  for (const auto& [id, parameter, mean, deviation, extremes] : parameter_spreads(model)) {
    json[mechanics::term_name(id)][parameter] = {
        {"mean", mean}, {"sd", deviation}, {"range", interval_json(extremes)}};
  }
  return json;
}

Json discovery_settings_json(const mechanics::DiscoveryOptions& options,
                             const mechanics::Discovery& discovery) {
  return {{"library", mechanics::kLibraryNames.at(static_cast<int>(discovery.library))},
          {"include", names_json(options.include)},
          {"exclude", names_json(options.exclude)},
          {"for_abaqus_table", options.for_abaqus_table},
          {"terms", io::or_null(options.terms)},
          {"method", kMethodNames.at(static_cast<int>(options.method))},
          {"alpha", options.network.alphas},
          {"p", options.network.p},
          {"restarts", options.network.restarts},
          {"weight", kWeightingNames.at(static_cast<int>(options.weighting))},
          {"fibres", io::kFibresNames.at(static_cast<int>(options.fibres))},
          {"resamples", options.resamples}};
}

}  // namespace

Json discovery_json(const mechanics::Discovery& discovery,
                    const mechanics::DiscoveryOptions& settings) {
  return {{"settings", discovery_settings_json(settings, discovery)},
          {"stress_unit", "kPa"},
          {"determined", discovery.determined},
          {"warnings", discovery.warnings},
          {"criterion", discovery.criterion},
          {"law", io::material_json(discovery.material)},
          {"chosen", assessment_json(discovery.chosen)},
          {"spread", spread_json(discovery.chosen.model)},
          {"searched", names_json(discovery.searched)},
          {"by_size", assessments_json(discovery.by_size)},
          {"network", assessments_json(discovery.network_path)},
          {"classics", assessments_json(discovery.classics)},
          {"rival_count", discovery.rival_count},
          {"rivals", assessments_json(discovery.rivals)},
          {"uncertainty", uncertainty_json(discovery)},
          {"curves", curves_json(discovery)}};
}

}  // namespace auricle::workflow
