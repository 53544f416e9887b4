#include "simulation/protocol.hpp"

#include <algorithm>

#include "core/blocks.hpp"
#include "core/error.hpp"
#include "geometry/nearest.hpp"
#include "simulation/front.hpp"

namespace auricle::simulation {
namespace {

using geometry::Stimulus;

std::string extent_text(const geometry::Box& box) {
  return fmt::format("({:.4g}) to ({:.4g}) mm", fmt::join(box.low, ", "),
                     fmt::join(box.high, ", "));
}

std::vector<std::uint8_t> listed_sites(const Stimulus& stimulus, std::size_t sites) {
  std::vector<std::uint8_t> listed(sites);
  for (const int site : std::get<geometry::NodeList>(stimulus.place)) {
    if (site < 0 || static_cast<std::size_t>(site) >= sites) {
      throw InputError(stimulus.where, fmt::format("node {} is out of range", site),
                       fmt::format("the domain's {} nodes are counted from 0", sites));
    }
    listed[site] = 1;
  }
  return listed;
}

std::vector<int> nodes_under(const Stimulus& stimulus, const Domain& domain, const Tissue& tissue) {
  const auto* shape = std::get_if<geometry::Shape>(&stimulus.place);
  std::vector<std::uint8_t> listed;
  if (shape == nullptr) listed = listed_sites(stimulus, site_count(domain));
  std::vector<int> nodes;
  for (std::size_t node = 0; node < tissue.nodes; ++node) {
    if (shape != nullptr ? contains(*shape, tissue.position(node))
                         : listed[tissue.nearest_site(node)] != 0) {
      nodes.push_back(static_cast<int>(node));
    }
  }
  if (nodes.empty()) {
    throw InputError(stimulus.where, "this stimulus touches no node of the tissue",
                     fmt::format("move or enlarge it: the sites run from {}",
                                 extent_text(geometry::bounds(sites_of(domain)))));
  }
  return nodes;
}

/// On a mesh, the edge of a shape cuts through elements. Sharing the stimulus out keeps that edge
/// where it is. A clamp cannot be shared, and a shape with no thickness only names its nodes.
std::vector<float> share_out(const Stimulus& stimulus, const Tissue& tissue,
                             std::vector<int>& nodes) {
  const auto* shape = std::get_if<geometry::Shape>(&stimulus.place);
  std::vector<float> shares;
  if (shape != nullptr && tissue.coverage && stimulus.kind != Stimulus::Kind::kClamp) {
    shares = tissue.coverage(*shape);
  }
  const auto is_covered = [](float share) { return share > 0; };
  if (std::ranges::none_of(shares, is_covered)) return std::vector<float>(nodes.size(), 1);
  nodes.clear();
  for (int node = 0; node < std::ssize(shares); ++node) {
    if (is_covered(shares[node])) nodes.push_back(node);
  }
  std::erase(shares, 0);
  return shares;
}

/// For each node, the index of the value that it starts from.
std::vector<int> nearest_sources(const Case& setup, const Tissue& tissue) {
  const std::vector<geometry::Point>& points = setup.initial.points;
  std::optional<geometry::NearestPoints> saved;
  if (!points.empty()) saved.emplace(points);
  std::vector<int> sources(tissue.nodes);
  parallel_blocks(sources.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      sources[node] = saved ? saved->nearest(tissue.position(node))
                            : static_cast<int>(tissue.nearest_site(node));
    }
  });
  return sources;
}

/// A state may cover all the sites, or only the tissue among them.
void require_same_extent(const Case& setup, const Tissue& tissue) {
  const geometry::Box saved = geometry::bounds(setup.initial.points);
  const auto matches = [&](const geometry::Box& box) {
    return norm(saved.low - box.low) + norm(saved.high - box.high) <=
           0.25 * norm(saved.high - saved.low);
  };
  if (matches(geometry::bounds(sites_of(setup.domain)))) return;
  std::vector<geometry::Point> nodes(tissue.nodes);
  for (std::size_t node = 0; node < nodes.size(); ++node) nodes[node] = tissue.position(node);
  if (const geometry::Box own = geometry::bounds(nodes); !matches(own)) {
    throw InputError(setup.initial.where,
                     fmt::format("the state runs from {}, but the domain from {}",
                                 extent_text(saved), extent_text(own)),
                     "give a state of this domain");
  }
}

}  // namespace

void set_initial_state(const Case& setup, const Tissue& tissue, Stepper& stepper) {
  const InitialState& initial = setup.initial;
  if (!initial.points.empty()) require_same_extent(setup, tissue);
  std::vector<int> sources;
  for (const auto& [name, values] : initial.values) {
    const std::span state = stepper.values(setup.model.variable_index(name, initial.where));
    if (values.size() == 1) {
      std::ranges::fill(state, values.front());
    } else if (initial.points.empty() && tissue.from_sites) {
      std::ranges::copy(tissue.from_sites(values), state.begin());
    } else {
      if (sources.empty()) sources = nearest_sources(setup, tissue);
      for (std::size_t node = 0; node < state.size(); ++node) state[node] = values[sources[node]];
    }
    const auto bad =
        std::ranges::find_if_not(state, [](float value) { return std::abs(value) <= 10; });
    if (bad != state.end()) {
      throw InputError(initial.where, fmt::format("{} is {:g} in the tissue", name, *bad),
                       "the model's variables run from about 0 to 1, and are not in mV");
    }
  }
}

Protocol::Protocol(const Case& setup, const Tissue& tissue, double instant)
    : node_count_(tissue.nodes),
      instant_(instant),
      settling_time_(4 / cell_rates(setup.model).stiffness) {
  for (const Stimulus& stimulus : setup.stimuli) {
    Placed placed{stimulus, nodes_under(stimulus, setup.domain, tissue)};
    placed.stiffness = extra_stiffness(setup.model, stimulus);
    placed.shares = share_out(stimulus, tissue, placed.nodes);
    if (stimulus.kind != Stimulus::Kind::kCurrent) placed.settings.emplace_back(0, stimulus.value);
    for (const auto& [name, value] : stimulus.gates) {
      placed.settings.emplace_back(setup.model.variable_index(name, stimulus.where), value);
    }
    placed_.push_back(std::move(placed));
  }
}

bool Protocol::is_within(const Stimulus& stimulus, double span, double time) const {
  const auto later = std::ranges::upper_bound(stimulus.onsets, time + instant_);
  if (later == stimulus.onsets.begin()) return false;
  return time < *(later - 1) + std::max(span - instant_, instant_);
}

void Protocol::apply(double time, Stepper& stepper) {
  forcing_.current.clear();
  forcing_.clamps.clear();
  stiffness_ = 0;
  for (const auto& [stimulus, nodes, shares, settings, stiffness] : placed_) {
    if (is_within(stimulus, stimulus.duration + settling_time_, time)) stiffness_ += stiffness;
    if (!is_within(stimulus, stimulus.duration, time)) continue;
    const auto value = static_cast<float>(stimulus.value);
    for (const auto& [variable, setting] : settings) {
      const std::span state = stepper.values(variable);
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        state[nodes[i]] = std::lerp(state[nodes[i]], setting, shares[i]);
      }
    }
    if (stimulus.kind == Stimulus::Kind::kClamp) forcing_.clamps.push_back({nodes, value});
    if (stimulus.kind == Stimulus::Kind::kCurrent) {
      forcing_.current.resize(node_count_ + kGroup);
      for (std::size_t i = 0; i < nodes.size(); ++i)
        forcing_.current[nodes[i]] += shares[i] * value;
    }
  }
}

double Protocol::next_change(double time) const {
  double next = HUGE_VAL;
  for (const Placed& placed : placed_) {
    const std::vector<double>& onsets = placed.stimulus.onsets;
    const double duration = placed.stimulus.duration;
    for (const double delay :
         {0.0, duration, placed.stiffness > 0 ? duration + settling_time_ : 0}) {
      const auto later = std::ranges::upper_bound(onsets, time + instant_ - delay);
      if (later != onsets.end()) next = std::min(next, *later + delay);
    }
  }
  return next;
}

}  // namespace auricle::simulation
