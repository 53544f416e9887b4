#include "io/recording/roles.hpp"

#include <strings.h>

#include <algorithm>

namespace auricle::io {
namespace {

/// Our own name first, then those of published data sets.
std::vector<std::string> usual_names(const std::string& role) {
  // Where a file has usav or u, its Vsav or v is a gate.
  if (role == "V")
    return {"V", "usav", "Vsav", "Vm", "u", "U", "voltage", "potential", "fluorescence"};
  if (role == "t") return {"t", "tt", "t_array", "time", "times"};
  if (role == "x" || role == "y" || role == "z") return {role, role + role, role + "_array"};
  return {role};
}

std::string_view group_of(std::string_view name) { return name.substr(0, name.rfind('/') + 1); }
std::string_view leaf_of(std::string_view name) { return name.substr(group_of(name).size()); }

/// How many groups two names have in common. One in a group of its own counts as a little further.
int kinship(std::string_view a, std::string_view b) {
  const auto shared = std::ranges::mismatch(group_of(a), group_of(b)).in1;
  return 2 * static_cast<int>(std::count(a.begin(), shared, '/')) +
         (b.starts_with(group_of(a)) ? 1 : 0);
}

}  // namespace

ArrayRoles::ArrayRoles(const ArrayFile& file, const std::vector<std::string>& stated)
    : file_(file) {
  for (const std::string& choice : stated) {
    const std::size_t sign = choice.find('=');
    const std::string role = choice.substr(0, sign);
    const bool known =
        role == "mask" || (role.size() == 2 && role[1] == '0') ||
        (role.size() == 1 && std::string_view("Vtxyz").find(role) != std::string::npos);
    if (sign == std::string::npos || !known) {
      throw InputError("--variables", fmt::format("'{}' is not ROLE=NAME", choice),
                       "the roles are V, t, x, y, z, mask, and gates such as w0");
    }
    std::string name = choice.substr(sign + 1);
    if (name.starts_with('/')) name.erase(0, 1);
    if (!file.has(name)) std::ranges::replace(name, '.', '/');  // A struct's field, as in MATLAB.
    stated_[role] = name;
  }
}

bool ArrayRoles::may_serve(const std::string& role, const std::string& name, bool exact) const {
  const std::string_view group = group_of(name);
  if (role == "V") return true;
  if (role == "mask") return exact && potential_.starts_with(group);
  // Beside x, a Y is more likely a meshgrid or something else than the second axis.
  if (role == "y" || role == "z") return group == group_of(x_) && (exact || leaf_of(x_) != "x");
  const std::string its_potential = fmt::format("{}{}", group, leaf_of(potential_));
  const bool of_another = !potential_.starts_with(group) && file_.has(its_potential);
  return !of_another && (exact || !role.ends_with('0'));  // V0 is no gate.
}

std::string ArrayRoles::by_usual_name(const std::string& role) const {
  const std::vector<std::string> usual = usual_names(role);
  std::map<std::tuple<int, bool, int>, std::vector<std::string>> ranked;
  const auto consider = [&](const std::string& name) {
    const std::string leaf(leaf_of(name));
    for (int i = 0; i < std::ssize(usual); ++i) {
      const bool exact = leaf == usual[i];
      if (strcasecmp(leaf.c_str(), usual[i].c_str()) != 0 || !may_serve(role, name, exact))
        continue;
      ranked[{kinship(name, potential_), exact, -i}].push_back(name);
    }
  };
  for (const auto& [name, array] : file_.contents().arrays) {
    if (value_count(array.shape) > 0) consider(name);
  }
  // Passing over a potential that cannot be read might pick a gate in its place.
  for (const auto& [name, what] : file_.contents().unreadable) {
    if (role != "mask") consider(name);
  }
  if (ranked.empty()) return "";
  const std::vector<std::string>& best = ranked.rbegin()->second;
  if (best.size() > 1) {
    throw InputError(file_.path().string(),
                     fmt::format("{} could be '{}' or '{}'", role, best[0], best[1]),
                     fmt::format("choose with --variables {}={}", role, best[0]));
  }
  return best.front();
}

std::string ArrayRoles::only_matrix() const {
  std::vector<std::string> matrices;
  for (const auto& [name, array] : file_.contents().arrays) {
    if (without_ones(array.shape).size() > 1 && value_count(array.shape) > 0 &&
        !name.ends_with("mask"))
      matrices.push_back(name);
  }
  return matrices.size() == 1 ? matrices.front() : "";
}

std::string ArrayRoles::find(const std::string& role) {
  std::string name = stated_.contains(role) ? stated_.at(role) : by_usual_name(role);
  if (name.empty() && role == "V") name = only_matrix();
  if (!name.empty()) static_cast<void>(file_.shape(name));
  if (role == "V") potential_ = name;
  if (role == "x") x_ = name;
  return name;
}

std::string ArrayRoles::require(const std::string& role) {
  std::string name = find(role);
  if (!name.empty()) return name;
  throw file_.lacks(role, fmt::format("name it with --variables {}=NAME", role));
}

}  // namespace auricle::io
