#include "io/law/law_file.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/table/units.hpp"

namespace auricle::io {
namespace {

constexpr int kLawFormatVersion = 1;

void add_law(Json& json, const mechanics::Law& law, const std::optional<mechanics::Range>& range) {
  json["formula"] = formula(law);
  json["terms"] = terms_json(law);
  for (std::size_t i = 0; range && i < range->size(); ++i) {
    json["range"][mechanics::kRangeNames[i]] = {(*range)[i].low, (*range)[i].high};
  }
}

mechanics::Law law_from(const Json& json, const Json& file, const std::string& where) {
  const auto fibres = std::ranges::find(kFibresNames, file.at("fibres").get<std::string>());
  if (fibres == kFibresNames.end()) throw InputError(where, "fibres must be 'tension' or 'both'");
  const double kilopascals = kilopascals_in(file.at("stress_unit").get<std::string>(), where);
  mechanics::Law law{.fibres = static_cast<mechanics::Fibres>(fibres - kFibresNames.begin())};
  for (const Json& entry : json.at("terms")) {
    const auto name = entry.at("term").get<std::string>();
    const auto id = mechanics::find_term(name);
    if (!id) throw InputError(where, fmt::format("'{:.40}' is not a known term", name));
    const mechanics::Term term{
        *id, kilopascals * entry.at("amplitude").get<double>(),
        mechanics::is_exponential(*id) ? entry.at("exponent").get<double>() : 0};
    if (!std::isfinite(term.amplitude) || term.amplitude < 0 || term.exponent < 0) {
      throw InputError(where,
                       fmt::format("the parameters of {} must be finite and not negative", name));
    }
    law.terms.push_back(term);
  }
  if (active_terms(law) == 0) throw InputError(where, "the law has no terms above zero");
  return law;
}

std::optional<mechanics::Range> range_from(const Json& json) {
  if (!json.contains("range")) return std::nullopt;
  mechanics::Range range;
  for (std::size_t i = 0; i < range.size(); ++i) {
    const Json& ends = json.at("range").at(mechanics::kRangeNames[i]);
    range[i] = {ends.at(0).get<double>(), ends.at(1).get<double>()};
  }
  return range;
}

/// Of the numbers and not the text, so that it outlasts a change of layout or line ends.
std::string law_checksum(const mechanics::Material& material) {
  std::string text(kFibresNames.at(static_cast<int>(material.law.fibres)));
  const auto add_pair = [&](double first, double second) {
    text += fmt::format(" {:.16e} {:.16e}", first + 0.0, second + 0.0);  // No negative zero.
  };
  const auto add = [&](const mechanics::Law& law, const std::optional<mechanics::Range>& range) {
    for (const mechanics::Term& term : law.terms) {
      if (term.amplitude == 0) continue;
      text += fmt::format(" {}", mechanics::term_name(term.id));
      add_pair(term.amplitude, mechanics::is_exponential(term.id) ? term.exponent : 0);
    }
    for (std::size_t i = 0; range && i < range->size(); ++i) {
      add_pair((*range)[i].low, (*range)[i].high);
    }
  };
  add(material.law, material.range);
  for (const auto& sample : material.samples) add(sample.law, sample.range);
  return checksum_of(text);
}

}  // namespace

Json terms_json(const mechanics::Law& law) {
  Json terms = Json::array();
  for (const mechanics::Term& term : law.terms) {
    if (term.amplitude == 0) continue;
    terms.push_back({{"term", mechanics::term_name(term.id)}, {"amplitude", term.amplitude}});
    if (mechanics::is_exponential(term.id)) terms.back()["exponent"] = term.exponent;
  }
  return terms;
}

Json material_json(const mechanics::Material& material) {
  Json json{{"format_version", kLawFormatVersion},
            {"stress_unit", "kPa"},
            {"fibres", kFibresNames.at(static_cast<int>(material.law.fibres))}};
  add_law(json, material.law, material.range);
  for (const auto& [name, law, range] : material.samples) {
    json["samples"].push_back({{"name", name}});
    add_law(json["samples"].back(), law, range);
  }
  if (material.is_tentative) json["tentative"] = true;
  json["crc32"] = law_checksum(material);
  return json;
}

Path law_file_at(const Path& given) { return is_directory(given) ? given / "law.json" : given; }

mechanics::Material read_material(const Path& path) {
  const Json file = read_json(path);
  require_format_version(file, kLawFormatVersion, path);
  const std::string where = path.string();
  try {
    mechanics::Material material{law_from(file, file, where), range_from(file)};
    material.is_tentative = file.value("tentative", false);
    const Json none = Json::array();
    for (const Json& sample : file.contains("samples") ? file["samples"] : none) {
      material.samples.push_back({sample.at("name").get<std::string>(),
                                  law_from(sample, file, where), range_from(sample)});
    }
    if (file.contains("crc32") && file["crc32"] != law_checksum(material)) {
      throw InputError(where, "the law has changed since it was saved",
                       "copy it again or, if you edited it, delete its \"crc32\" entry");
    }
    return material;
  } catch (const Json::exception& error) {
    throw InputError(where, fmt::format("this is not a law: {}", cause_of(error)),
                     "give the law.json of a run");
  }
}

}  // namespace auricle::io
