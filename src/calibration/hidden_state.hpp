#pragma once

#include "calibration/basis.hpp"
#include "calibration/shot.hpp"
#include "calibration/task.hpp"

namespace auricle::calibration {

/// What is unknown at the start of a window, as corrections to a PINN's field.
///
/// The coefficients are those of smooth fields, and have unit variance before the data are seen.
/// There is a field for the potential, one for the square root of each gate (which keeps the gate
/// from running negative), one that shifts all of them in time, and one for the logarithm of any
/// map of D. Last comes the logarithm of a factor on each gate, because a time constant often hides
/// just that.
class HiddenState {
 public:
  /// What all windows share.
  struct Setting {
    Setting(const Task& its_task, const Basis& its_basis, const Rig& its_rig,
            const pinn::Field& its_field);

    const Task& task;
    const Basis& basis;
    const Rig& rig;
    const pinn::Field& field;
    Weights to_nodes;
    std::vector<std::optional<pinn::Place>> places;  ///< Of the nodes.
  };

  HiddenState(const Setting& setting, std::size_t frame);

  [[nodiscard]] static Eigen::Index size(const Task& task, const Basis& basis);

  [[nodiscard]] State state(const Vector& coefficients) const;
  /// The change in the state at `coefficients` along `direction`.
  [[nodiscard]] State push(const Vector& coefficients, const Vector& direction) const;
  [[nodiscard]] Vector pull(const Vector& coefficients, const Shot::Gradient& gradient) const;

  /// Takes out of a change in the state what the user's first gates rule out.
  void keep_given_gates(State& change) const;

  /// The logarithm of the factor on D at each of the domain's sites. It is linear.
  [[nodiscard]] static Vector log_map(const Basis& basis, const Vector& coefficients);

 private:
  void take_given_gates(State& guess);
  /// The change in the potential and in the gates' roots.
  [[nodiscard]] State correction(const Vector& coefficients) const;

  [[nodiscard]] float scale(const Vector& coefficients, std::size_t gate) const;

  const Setting& setting_;
  State guess_;                       ///< The potential, and the gates' roots.
  State freedom_;                     ///< 1 where a variable is not given, and little where it is.
  State spread_;                      ///< What a unit of each one's own field does to it,
  State shifted_;                     ///< and a unit of the shift.
  std::vector<float> scale_spreads_;  ///< By variable.
};

}  // namespace auricle::calibration
