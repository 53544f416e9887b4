#include "calibration/hidden_state.hpp"

#include "core/threads.hpp"
#include "pinn/training/survey.hpp"
#include "simulation/front.hpp"

namespace auricle::calibration {
namespace {

// How far off the first guess may be, in the widest hats.
constexpr float kPotentialSpread = 0.02F;
constexpr double kRootSpread = 0.1;  ///< Of the root's range in a beat,
constexpr double kLeastRange = 0.4;  ///< which counts as at least this.
constexpr float kScaleSpread = 0.5F;
constexpr float kMapSpread = 0.6F;
/// The share of that which remains for a given gate, because it is given only at the sites.
constexpr float kGivenShare = 0.01F;
/// A gate may go this far below 0. Otherwise noise could only ever raise one that rests there, and
/// would bias the parameters. Much further, and Aliev-Panfilov's runs away.
constexpr float kGateMargin = 0.007F;

State field_at(const HiddenState::Setting& setting, const pinn::Network& network, double time) {
  const auto values = pinn::predict(setting.field.domain, network, setting.places, time);
  State state(values.size(), setting.places.size());
  for (std::size_t v = 0; v < values.size(); ++v) std::ranges::copy(values[v], state[v].begin());
  return state;
}

/// Tissue that beats on and on has no gate at rest, and its first guess is too rough for a margin.
float gate_margin(const Task& task) { return task.beats < 2.4 ? kGateMargin : 0; }

State with_roots(State state, float margin) {
  constexpr float kLeast = 1e-3F;  // A root of 0 would have no slope.
  for (std::size_t v = 1; v < state.variables(); ++v) {
    state[v] = (state[v].array().max(0) + margin).max(kLeast).sqrt();
  }
  return state;
}

}  // namespace

HiddenState::Setting::Setting(const Task& its_task, const Basis& its_basis, const Rig& its_rig,
                              const pinn::Field& its_field)
    : task(its_task),
      basis(its_basis),
      rig(its_rig),
      field(its_field),
      to_nodes(basis.to(rig.positions)),
      places(rig.positions.size()) {
  parallel_for(places.size(), [&](std::size_t node) {
    // A shell's flat elements cut a little way into its hollow.
    for (const double stretch : {1.0, 1.001, 0.999, 1.01}) {
      if (!places[node]) places[node] = field.domain.locate(stretch * rig.positions[node]);
    }
  });
  if (!std::ranges::all_of(places, [](const auto& place) { return place.has_value(); })) {
    throw InputError("--from", fmt::format("its tissue ({}) does not cover this one",
                                           field.domain.description()));
  }
}

HiddenState::HiddenState(const Setting& setting, std::size_t frame) : setting_(setting) {
  const double time = setting.rig.recording.times[frame];
  const pinn::Network& network = setting.field.network_at(time);
  State guess = field_at(setting, network, time);
  freedom_ = spread_ = guess.zeros();
  for (std::size_t v = 0; v < guess.variables(); ++v) freedom_[v].setOnes();
  if (frame == 0) take_given_gates(guess);
  const float margin = gate_margin(setting.task);
  guess_ = with_roots(std::move(guess), margin);

  const double upstroke = 1 / simulation::cell_rates(setting.task.setup.model).growth;
  shifted_ = with_roots(field_at(setting, network, time + upstroke), margin);
  const State before = with_roots(field_at(setting, network, time - upstroke), margin);
  const std::vector<pinn::Excursion> beat = pinn::action_potential(setting.task.setup.model);
  for (std::size_t v = 0; v < guess_.variables(); ++v) {
    shifted_[v] = (shifted_[v] - before[v]).cwiseProduct(freedom_[v]);
    scale_spreads_.push_back(kScaleSpread * std::max(freedom_[v].mean() - kGivenShare, 0.0F));
    const double range = std::sqrt(beat[v].high) - std::sqrt(std::max(beat[v].low, 0.0));
    spread_[v] =
        freedom_[v] * (v == 0 ? kPotentialSpread : kRootSpread * std::max(range, kLeastRange));
  }
}

void HiddenState::take_given_gates(State& guess) {
  const Rig& rig = setting_.rig;
  const auto& gates = setting_.task.problem.initial_gates;
  for (std::size_t g = 0; g < gates.size(); ++g) {
    const Eigen::Map<const Vector> given(gates[g].data(), std::ssize(gates[g]));
    const Vector error = given.array().isNaN().select(0, given - apply(rig.to_sites, guess[g + 1]));
    guess[g + 1] += apply(rig.from_sites, error);
    const Vector known = apply(rig.from_sites, given.array().isFinite().cast<float>().matrix());
    freedom_[g + 1].array() *= 1 - (1 - kGivenShare) * known.array();
  }
}

void HiddenState::keep_given_gates(State& change) const {
  for (std::size_t v = 1; v < change.variables(); ++v) change[v].array() *= freedom_[v].array();
}

Eigen::Index HiddenState::size(const Task& task, const Basis& basis) {
  const Eigen::Index variables = std::ssize(task.setup.model.variables);
  return basis.size() * (variables + (task.options.map_diffusion ? 2 : 1)) + variables - 1;
}

State HiddenState::correction(const Vector& coefficients) const {
  const Eigen::Index each = setting_.basis.size();
  const auto field = [&](std::size_t index) {
    return apply(setting_.to_nodes,
                 apply(setting_.basis.hats(), coefficients.segment(index * each, each)));
  };
  State change = guess_.zeros();
  const Vector shift = field(change.variables());
  for (std::size_t v = 0; v < change.variables(); ++v) {
    change[v] = spread_[v].cwiseProduct(field(v)) + shifted_[v].cwiseProduct(shift);
  }
  return change;
}

float HiddenState::scale(const Vector& coefficients, std::size_t gate) const {
  return scale_spreads_[gate] * coefficients[coefficients.size() - gate];
}

State HiddenState::state(const Vector& coefficients) const {
  State state = correction(coefficients);
  state[0] += guess_[0];
  const float margin = gate_margin(setting_.task);
  for (std::size_t v = 1; v < state.variables(); ++v) {
    state[v] = std::exp(scale(coefficients, v)) * (guess_[v] + state[v]).array().square() - margin;
  }
  return state;
}

State HiddenState::push(const Vector& coefficients, const Vector& direction) const {
  const State at = correction(coefficients);
  State change = correction(direction);
  for (std::size_t v = 1; v < at.variables(); ++v) {
    const Vector root = guess_[v] + at[v];
    change[v] = std::exp(scale(coefficients, v)) *
                root.cwiseProduct(2 * change[v] + scale(direction, v) * root);
  }
  return change;
}

Vector HiddenState::pull(const Vector& coefficients, const Shot::Gradient& gradient) const {
  const Weights& hats = setting_.basis.hats();
  const Eigen::Index each = setting_.basis.size();
  const auto sites = static_cast<Eigen::Index>(hats.rows());
  const auto of_field = [&](const Vector& at_nodes) {
    return apply_transposed(hats, apply_transposed(setting_.to_nodes, at_nodes, sites), each);
  };
  const State at = correction(coefficients);
  Vector result(coefficients.size());
  Vector shift = Vector::Zero(at.nodes());
  for (std::size_t v = 0; v < at.variables(); ++v) {
    Vector slope = gradient.start[v];
    if (v > 0) {
      const Vector root = guess_[v] + at[v];
      slope.array() *= 2 * std::exp(scale(coefficients, v)) * root.array();
      result[result.size() - v] = scale_spreads_[v] * slope.dot(root) / 2;
    }
    result.segment(v * each, each) = of_field(spread_[v].cwiseProduct(slope));
    shift += shifted_[v].cwiseProduct(slope);
  }
  result.segment(at.variables() * each, each) = of_field(shift);
  if (gradient.map.size() == 0) return result;
  Vector map = Vector::Zero(sites);
  for (std::size_t node = 0; node < at.nodes(); ++node) {
    map[setting_.rig.site_of_node[node]] += gradient.map[node];
  }
  result.segment((at.variables() + 1) * each, each) =
      kMapSpread * apply_transposed(hats, map, each);
  return result;
}

Vector HiddenState::log_map(const Basis& basis, const Vector& coefficients) {
  const Eigen::Index last = coefficients.size() / basis.size() - 1;
  return kMapSpread * apply(basis.hats(), coefficients.segment(last * basis.size(), basis.size()));
}

}  // namespace auricle::calibration
