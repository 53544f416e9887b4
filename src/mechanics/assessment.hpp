#pragma once

#include "mechanics/discovery.hpp"
#include "mechanics/study.hpp"

namespace auricle::mechanics {

/// Where a specimen's law is not elliptic. Of a large cohort only a panel is checked, which will do
/// for laws that are merely listed.
[[nodiscard]] std::optional<std::string> panel_instability(Specimens specimens, const Model& model,
                                                           std::size_t most_specimens = kPanelSize);

/// The same for all that law.json would hold.
[[nodiscard]] std::optional<std::string> material_instability(Specimens specimens,
                                                              const Model& model);

[[nodiscard]] Assessment assess(Specimens specimens, Model model, std::string label = {});
[[nodiscard]] std::vector<Assessment> assess_all(Specimens specimens,
                                                 std::span<const Model* const> models);

/// Fits each of `kClassicLaws`.
[[nodiscard]] std::vector<Assessment> assess_classics(Specimens specimens, Fibres fibres);

/// The model's laws, with the ranges that they were fitted on.
[[nodiscard]] Material material_of(Specimens specimens, const Model& model);

}  // namespace auricle::mechanics
